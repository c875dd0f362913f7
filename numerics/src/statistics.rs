//! Means, Student's interval for paired differences, and the sign test.

use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, StudentsT};

use super::sequential::critical_t;

/// The significance level: how often a test may find a difference where there is none.
pub const RISK: f64 = 0.05;
/// With this many degrees of freedom, Student's t equals the normal distribution to four digits.
const MAX_DEGREES: usize = 100_000;

/// Returns `None` if there are no values, or if their sum overflows.
pub fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (count, sum) = values.fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value));
    Some(sum / count).filter(|mean: &f64| mean.is_finite())
}

/// Returns the two-sided p-value: the chance that a fair coin gives a split at least this uneven.
pub fn sign_test(heads: usize, tails: usize) -> f64 {
    let tosses = Binomial::new(0.5, (heads + tails) as u64).expect("a half is a probability");
    (2.0 * tosses.cdf(heads.min(tails) as u64)).min(1.0)
}

/// Paired differences, reduced to what Student's t test needs.
#[derive(Clone, Copy)]
pub struct Sample {
    pub count: usize,
    pub mean: f64,
    /// The standard error of the mean. It is not finite for fewer than two values.
    error: f64,
    pub gains: usize,
    pub losses: usize,
}

impl Sample {
    pub fn of(differences: impl Iterator<Item = f64>) -> Self {
        let values: Vec<f64> = differences.collect();
        let count = values.len() as f64;
        let mean = values.iter().sum::<f64>() / count;
        let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
        Self {
            count: values.len(),
            mean,
            error: (squares / (count - 1.0) / count).sqrt(),
            gains: values.iter().filter(|value| **value > 0.0).count(),
            losses: values.iter().filter(|value| **value < 0.0).count(),
        }
    }

    /// Returns half the width of Student's interval, at the two-sided significance level `risk`.
    pub fn fixed_margin(&self, risk: f64) -> Option<f64> {
        let quantile = || student(self.count - 1).inverse_cdf(1.0 - risk / 2.0);
        self.error.is_finite().then(|| quantile() * self.error)
    }

    /// Returns half the width of an interval that holds at every sample size at once.
    pub fn sequential_margin(&self, risk: f64) -> Option<f64> {
        self.error.is_finite().then(|| Some(critical_t(self.count, risk)? * self.error))?
    }

    /// Returns how many more differences the sequential test needs, if this mean is the true one.
    pub fn values_needed(&self, risk: f64) -> Option<u64> {
        const MAX_COUNT: usize = 1 << 30;
        let effect = self.mean.abs() / self.error / (self.count as f64).sqrt();
        let differing = (self.gains + self.losses) as f64 / self.count as f64;
        let is_enough = |&count: &usize| {
            differing * count as f64 > 1.0 - risk.log2()
                && critical_t(count, risk).is_some_and(|t| t < effect * (count as f64).sqrt())
        };
        let next = |count: &usize| Some(count + count / 10 + 1).filter(|&it| it < MAX_COUNT);
        let needed = std::iter::successors(next(&self.count), next).find(is_enough)?;
        Some((needed - self.count) as u64)
    }
}

/// A mean with its 95% confidence interval. A single value has no interval.
#[derive(Clone, Copy, Debug, serde::Serialize)]
pub struct Interval {
    pub mean: f64,
    pub low: Option<f64>,
    pub high: Option<f64>,
    /// Whether "no difference" is within the interval.
    pub is_noise: bool,
    /// The p-value for the hypothesis that there is no difference.
    pub p_value: f64,
}

impl Interval {
    pub fn of(differences: impl Iterator<Item = f64>) -> Option<Self> {
        let Sample { count, mean, error, .. } = Sample::of(differences);
        if !error.is_finite() {
            let alone = Self { mean, low: None, high: None, is_noise: true, p_value: 1.0 };
            return mean.is_finite().then_some(alone);
        }
        let student = student(count - 1);
        let margin = student.inverse_cdf(1.0 - RISK / 2.0) * error;
        let p_value = if mean == 0.0 {
            1.0
        } else if error <= 1e-9 * mean.abs() {
            // If all differences are equal, t is infinite, but two equal differences prove little.
            sign_test(count, 0)
        } else {
            2.0 * student.sf(mean.abs() / error)
        };
        let is_noise = mean.abs() <= margin;
        Some(Self { mean, low: Some(mean - margin), high: Some(mean + margin), is_noise, p_value })
    }

    /// Converts a mean of logarithms to a ratio.
    pub fn exp(self) -> Self {
        Self {
            mean: self.mean.exp(),
            low: self.low.map(f64::exp),
            high: self.high.map(f64::exp),
            ..self
        }
    }
}

fn student(degrees: usize) -> StudentsT {
    StudentsT::new(0.0, 1.0, degrees.min(MAX_DEGREES) as f64).expect("there are two values")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantiles_match_the_printed_tables() {
        let table = [(1, 12.706), (6, 2.447), (30, 2.042), (99, 1.984), (999, 1.962)];
        for (degrees, expected) in table.into_iter().chain([(20_000, 1.96), (5_000_000, 1.96)]) {
            let quantile = student(degrees).inverse_cdf(0.975);
            assert!((quantile - expected).abs() < 0.001, "{degrees} degrees: {quantile}");
        }
    }

    #[test]
    fn students_sleep_data_gives_the_textbook_interval() {
        let gains = [1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4];
        let interval = Interval::of(gains.into_iter()).unwrap();
        assert!((interval.low.unwrap() - 0.7001).abs() < 0.001);
        assert!((interval.high.unwrap() - 2.4599).abs() < 0.001);
        assert!((interval.p_value - 0.002_833).abs() < 1e-6);
        assert!(!interval.is_noise);
        assert!(Interval::of([1.0, -1.0, 0.5].into_iter()).unwrap().is_noise);
    }

    #[test]
    fn equal_differences_convince_only_when_there_are_six() {
        let p_value = |count| Interval::of(std::iter::repeat_n(0.1, count)).unwrap().p_value;
        assert!(p_value(1) > RISK && p_value(5) > RISK && p_value(6) < RISK);
    }

    #[test]
    fn the_sign_test_matches_a_count_of_all_tosses() {
        for tosses in 0..=12 {
            for heads in 0..=tosses {
                let skew = |heads: u32| heads.abs_diff(tosses - heads);
                let as_uneven =
                    (0..1u32 << tosses).filter(|bits| skew(bits.count_ones()) >= skew(heads));
                let expected = as_uneven.count() as f64 / f64::from(1 << tosses);
                let found = sign_test(heads as usize, (tosses - heads) as usize);
                assert!((found - expected).abs() < 1e-9, "{heads} of {tosses}");
            }
        }
    }
}
