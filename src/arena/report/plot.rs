//! A scatter plot as inline SVG. Series differ in shape as well as in colour.

use crate::render::escape;

pub(super) const MARKS: [&str; 4] = ["●", "▲", "■", "◆"];
const SHAPES: [&str; 4] = [
    "m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0",
    "m0-5l5 9h-10z",
    "m-3.5-3.5h7v7h-7z",
    "m0-5l5 5l-5 5l-5-5z",
];
/// Left, right, top and bottom of the area that holds the points.
const AREA: [f64; 4] = [52.0, 508.0, 10.0, 260.0];

pub(super) struct Point {
    pub series: usize,
    pub x: f64,
    pub y: f64,
    pub label: String,
}

struct Axis {
    low: f64,
    step: f64,
    ticks: usize,
}

impl Axis {
    /// Round steps, about five of them, that cover the values.
    fn covering(values: impl Iterator<Item = f64>) -> Self {
        let (low, high) = values
            .fold((f64::MAX, f64::MIN), |(low, high), value| (value.min(low), value.max(high)));
        let (low, high) = if high - low < 1e-9 { (low - 1.0, high + 1.0) } else { (low, high) };
        let rough = (high - low) / 6.0;
        let power = 10f64.powf(rough.log10().floor());
        let step = [1.0, 2.0, 5.0]
            .map(|digit| digit * power)
            .into_iter()
            .find(|&step| step >= rough)
            .unwrap_or(10.0 * power);
        let low = (low / step).floor() * step;
        Self { low, step, ticks: (((high - low) / step - 1e-9).ceil() as usize).clamp(1, 12) }
    }

    fn place(&self, value: f64, from: f64, to: f64) -> f64 {
        from + (to - from) * (value - self.low) / (self.step * self.ticks as f64)
    }

    fn labels(&self) -> impl Iterator<Item = (f64, String)> {
        let decimals = (-self.step.log10()).ceil().clamp(0.0, 9.0) as usize;
        (0..=self.ticks)
            .map(|tick| self.low + self.step * tick as f64)
            .map(move |value| (value, format!("{:.decimals$}", value + 0.0)))
    }
}

pub(super) fn scatter(title: &str, x_name: &str, points: &[Point]) -> String {
    if points.is_empty() {
        return String::new();
    }
    let [left, right, top, bottom] = AREA;
    let (across, up) = (
        Axis::covering(points.iter().map(|point| point.x)),
        Axis::covering(points.iter().map(|point| point.y)),
    );
    let title = escape(title);
    let mut svg = format!(
        r#"<figure><figcaption>{title}</figcaption><svg viewBox="0 0 524 300" role="img" aria-label="{title}">"#
    );
    for (value, label) in up.labels() {
        let y = up.place(value, bottom, top);
        svg += &format!(
            r#"<path class="rule" d="M{left} {y:.1}H{right}"/><text x="44" y="{:.1}" text-anchor="end">{label}</text>"#,
            y + 4.0
        );
    }
    for (value, label) in across.labels() {
        svg += &format!(
            r#"<text x="{:.1}" y="278" text-anchor="middle">{label}</text>"#,
            across.place(value, left, right)
        );
    }
    svg += &format!(r#"<text x="280" y="296" text-anchor="middle">{x_name}</text>"#);
    for Point { series, x, y, label } in points {
        let (x, y, shape) = (
            across.place(*x, left, right),
            up.place(*y, bottom, top),
            SHAPES[series % SHAPES.len()],
        );
        svg += &format!(
            r#"<path class="mark series{}" d="M{x:.1} {y:.1}{shape}"><title>{}</title></path>"#,
            series % 5,
            escape(label)
        );
    }
    svg + "</svg></figure>"
}
