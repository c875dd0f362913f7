//! Proposals a second in the Black and White search, with and without the modern instructions.
//!
//!     cargo bench --features tuning --bench proposals

use std::process::Command;
use std::time::Instant;

use gridwright::{Options, black_white};

const SEEDS: [u64; 4] = [106, 108, 103, 107];
/// A run of about a tenth of a second, in which surveys take a good share.
const STEPS: u64 = 150_000;
/// The best of these counts, since noise only ever slows a run.
const REPEATS: usize = 25;
const PORTABLE: &str = "GRIDWRIGHT_PORTABLE";

fn main() -> std::io::Result<()> {
    // The search reads its switch from the environment, so each measurement is a process.
    if let Some(seed) = std::env::args().nth(1).and_then(|argument| argument.parse().ok()) {
        let (board, began) = (black_white::generate(seed), Instant::now());
        black_white::solve(&board, &Options::new().iterations(STEPS));
        print!("{}", black_white::count_proposals(0) as f64 / began.elapsed().as_secs_f64() / 1e6);
        return Ok(());
    }
    println!("seed  side  million proposals a second: portable, chosen at run time");
    for seed in SEEDS {
        let mut best = [0f64; 2];
        for turn in (0..2).cycle().take(2 * REPEATS) {
            let mut command = Command::new(std::env::current_exe()?);
            let output = command
                .arg(seed.to_string())
                .envs((turn == 0).then_some((PORTABLE, "1")))
                .output()?;
            best[turn] = best[turn].max(
                String::from_utf8_lossy(&output.stdout).parse().map_err(std::io::Error::other)?,
            );
        }
        println!(
            "{seed:4}  {:4}  {:6.2}  {:6.2}",
            black_white::generate(seed).side(),
            best[0],
            best[1]
        );
    }
    Ok(())
}
