//! A t test that stays valid however often it is repeated on a growing sample.
//!
//! The test is a Bayes factor: how much more likely the sample is if there is an effect than if
//! there is none. An effect is a mean divided by its standard deviation. If there is no effect, the
//! factor is a martingale, so by Ville's inequality it ever reaches 1/p with a probability of at
//! most p. That is exact for normal differences.

/// The prior on the effect is a mixture of normal moment densities, each given by its weight and
/// scale. These vanish at 0, so no weight is spent on effects that no budget could show. The first
/// suits effects that take hundreds of seeds, and the second those that take a few dozen.
const PRIOR: [(f64, f64); 2] = [(0.9, 0.125), (0.1, 0.7)];

/// Returns how many inputs to add before the next look. Looking more often would cost no validity,
/// but would save only a few inputs.
pub fn next_batch(inputs: u64) -> u64 {
    (inputs / 20).max(8)
}

/// `share` is the squared mean of the sample divided by its mean square, from 0 to 1.
fn bayes_factor(count: f64, share: f64) -> f64 {
    let of_density = |&(weight, scale): &(f64, f64)| {
        let spread = count * scale * scale;
        let explained = share * spread / (1.0 + spread);
        let likelihood = (-0.5 * count * (-explained).ln_1p() - 1.5 * spread.ln_1p()).exp();
        weight * likelihood * (1.0 + count * explained / (1.0 - explained))
    };
    PRIOR.iter().map(of_density).sum()
}

/// Returns the t statistic that a sample of this size must exceed, at the two-sided significance
/// level `risk`. Returns `None` if the sample is too small for any t.
pub fn critical_t(count: usize, risk: f64) -> Option<f64> {
    let count = count as f64;
    let is_enough = |share| bayes_factor(count, share) * risk >= 1.0;
    let (mut low, mut high) = is_enough(1.0).then_some((0.0, 1.0))?;
    for _ in 0..50 {
        let middle = f64::midpoint(low, high);
        *(if is_enough(middle) { &mut high } else { &mut low }) = middle;
    }
    Some(((count - 1.0) * high / (1.0 - high)).sqrt()).filter(|t| t.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Integrates the normal likelihood over the effect and over the logarithm of the deviation.
    fn integrated(sample: &[f64]) -> f64 {
        let likelihood = |effect: f64| -> f64 {
            let at = |step: i32| {
                let deviation = (f64::from(step) / 50.0).exp();
                let density =
                    |it: &f64| (-(it / deviation - effect).powi(2) / 2.0).exp() / deviation;
                sample.iter().map(density).product::<f64>()
            };
            (-200..300).map(at).sum()
        };
        let prior = |effect: f64| -> f64 {
            let density = |&(weight, scale): &(f64, f64)| {
                let square = (effect / scale).powi(2);
                weight * square * (-square / 2.0).exp() / scale / std::f64::consts::TAU.sqrt()
            };
            PRIOR.iter().map(density).sum()
        };
        let effects = (-300..300).map(|step| f64::from(step) / 50.0);
        effects.map(|it| prior(it) * likelihood(it) / 50.0).sum::<f64>() / likelihood(0.0)
    }

    #[test]
    fn the_closed_form_matches_the_integral() {
        for sample in [&[1.0, -0.5, 0.2][..], &[1.2, 2.4, 1.3, 1.3, 0.0, 1.0, 1.8, 0.8, 4.6, 1.4]] {
            let count = sample.len() as f64;
            let squares: f64 = sample.iter().map(|it| it * it).sum();
            let share = sample.iter().sum::<f64>().powi(2) / count / squares;
            assert!((bayes_factor(count, share) / integrated(sample) - 1.0).abs() < 1e-4);
        }
    }

    #[test]
    fn a_tiny_sample_proves_nothing_and_a_huge_one_has_a_finite_bound() {
        assert_eq!(critical_t(4, 0.035), None);
        assert!((6.0..8.0).contains(&critical_t(1 << 30, 0.035).unwrap()));
        assert!(critical_t(300, 0.035) < critical_t(300, 0.01));
    }
}
