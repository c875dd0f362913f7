//! A frame as SVG.

use super::picture::{Figure, Picture};
use crate::scene::Frame;

pub(crate) fn escape(text: &str) -> String {
    maud::html! { (text) }.into_string()
}

pub(crate) fn svg(frame: &Frame) -> String {
    let Picture { width, height, figures } = Picture::of(frame);
    let mut text = format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\" \
         font-family=\"ui-monospace,Menlo,Consolas,monospace\">\n<title>{}</title>\n",
        escape(&frame.caption.join(". "))
    );
    for (figure, ink) in figures {
        let [red, green, blue] = ink.rgb();
        let colour = format!("#{red:02x}{green:02x}{blue:02x}");
        text += &match figure {
            Figure::Block { corner: (x, y), width, height } => format!(
                r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{colour}"/>"#
            ),
            Figure::Disc { corner: (x, y), diameter } => {
                let radius = f64::from(diameter) / 2.0;
                format!(
                    r#"<circle cx="{}" cy="{}" r="{radius}" fill="{colour}"/>"#,
                    f64::from(x) + radius,
                    f64::from(y) + radius
                )
            }
            // Points name pixels, whose centres lie half a unit on.
            Figure::Triangle(points) => {
                let points = points.map(|(x, y)| format!("{x}.5,{y}.5")).join(" ");
                format!(
                    r#"<polygon points="{points}" fill="{colour}" stroke="{colour}" stroke-linejoin="round"/>"#
                )
            }
            Figure::Stroke { from: (x1, y1), to: (x2, y2), width } => {
                format!(
                    r#"<path d="M{x1}.5 {y1}.5L{x2}.5 {y2}.5" stroke="{colour}" stroke-width="{width}" stroke-linecap="round"/>"#
                )
            }
            Figure::Caption { corner: (x, y), text } => format!(
                r#"<text x="{x}" y="{}" font-size="15" fill="{colour}">{}</text>"#,
                y + 14,
                escape(&text)
            ),
            Figure::Label { centre: (x, y), text } => {
                format!(
                    r#"<text x="{x}.5" y="{}" font-size="11" font-weight="bold" text-anchor="middle" fill="{colour}">{}</text>"#,
                    y + 5,
                    escape(&text)
                )
            }
        };
        text.push('\n');
    }
    text + "</svg>\n"
}
