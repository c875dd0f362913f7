//! Means, and Student's confidence interval for paired differences.

pub(super) fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (count, sum) = values.fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value));
    (count > 0.0).then(|| sum / count)
}

/// A mean with its 95% confidence interval, which one value alone does not have.
#[derive(Clone, Copy, serde::Serialize)]
pub(super) struct Interval {
    pub mean: f64,
    pub low: Option<f64>,
    pub high: Option<f64>,
    /// Whether "no difference" is within the interval.
    pub is_noise: bool,
}

impl Interval {
    pub fn of(differences: impl Iterator<Item = f64> + Clone) -> Option<Self> {
        let (mean, count) = (mean(differences.clone())?, differences.clone().count());
        let margin = (count > 1).then(|| {
            let variance =
                differences.map(|value| (value - mean).powi(2)).sum::<f64>() / (count - 1) as f64;
            t_quantile(count - 1) * (variance / count as f64).sqrt()
        });
        let is_noise = margin.is_none_or(|margin| mean.abs() <= margin);
        Some(Self {
            mean,
            low: margin.map(|margin| mean - margin),
            high: margin.map(|margin| mean + margin),
            is_noise,
        })
    }

    /// From differences of logarithms to a ratio.
    pub fn exp(self) -> Self {
        Self {
            mean: self.mean.exp(),
            low: self.low.map(f64::exp),
            high: self.high.map(f64::exp),
            ..self
        }
    }
}

/// The 97.5% point of Student's t: a table, and then the Cornish-Fisher series.
fn t_quantile(degrees: usize) -> f64 {
    const FIRST: [f64; 5] = [12.706, 4.303, 3.182, 2.776, 2.571];
    let v = degrees as f64;
    FIRST
        .get(degrees - 1)
        .copied()
        .unwrap_or(1.959_964 + 2.372_27 / v + 2.822_5 / v.powi(2) + 2.555_85 / v.powi(3))
}

#[test]
fn quantiles_match_the_printed_tables() {
    for (degrees, expected) in [(1, 12.706), (6, 2.447), (9, 2.262), (30, 2.042), (99, 1.984)] {
        assert!((t_quantile(degrees) - expected).abs() < 0.002, "{degrees} degrees");
    }
}

#[test]
fn students_sleep_data_gives_the_textbook_interval() {
    let interval =
        Interval::of([1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4].into_iter()).unwrap();
    assert!(
        (interval.low.unwrap() - 0.7001).abs() < 0.001
            && (interval.high.unwrap() - 2.4599).abs() < 0.001
    );
    assert!(!interval.is_noise);
    assert!(Interval::of([1.0, -1.0, 0.5].into_iter()).unwrap().is_noise);
}
