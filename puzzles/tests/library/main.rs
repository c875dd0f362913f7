//! The library against plain, slow oracles that share no code with it.

mod black_white;
mod black_white_quality;
mod centipedes;
mod game;
mod oracle;
mod reading;
mod released_api;
mod roses;
// The tests read JSON with a crate that the feature `judge` brings.
#[cfg(feature = "judge")]
mod serial;

use proptest::test_runner::{Config, RngSeed};

/// Property tests are seeded, so a failure repeats. `PROPTEST_CASES` asks for a longer run.
fn seeded(cases: u32) -> Config {
    let cases =
        std::env::var("PROPTEST_CASES").ok().and_then(|count| count.parse().ok()).unwrap_or(cases);
    Config { cases, rng_seed: RngSeed::Fixed(411), failure_persistence: None, ..Config::default() }
}
