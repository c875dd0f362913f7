//! Times the library's solvers for `benches/python.py`, which compares the Python package with them.
//!
//! Each line of standard input is a puzzle, a number and the path of an input. The number is the
//! iterations for Black and White, and otherwise the side of the centipede board. The reply is the
//! time in seconds to solve every case of that input, without reading it.

use std::error::Error;
use std::fs::File;
use std::hint::black_box;
use std::io;
use std::time::Instant;

use gridwright::{Options, black_white, centipedes, roses};

fn main() -> Result<(), Box<dyn Error>> {
    // A plain `cargo bench` passes this flag, and has no requests to send.
    if std::env::args().any(|argument| argument == "--bench") {
        return Ok(());
    }
    for line in io::stdin().lines() {
        let line = line?;
        let [puzzle, number, path] = line.splitn(3, ' ').collect::<Vec<_>>()[..] else {
            return Err("expected a puzzle, a number and a path".into());
        };
        let input = File::open(path)?;
        let seconds = match puzzle {
            "black-white" => {
                let options = Options::new().iterations(number.parse()?);
                time(&[black_white::read(input)?], |board| black_white::solve(board, &options))
            }
            "roses" => {
                let gardens: Vec<_> = roses::read(input).collect::<Result<_, _>>()?;
                time(&gardens, |garden| roses::solve(garden, &Options::new()))
            }
            "centipedes" => {
                let sets = centipedes::read(input, number.parse()?);
                time(&sets.collect::<Result<Vec<_>, _>>()?, centipedes::solve)
            }
            _ => return Err(format!("there is no puzzle {puzzle}").into()),
        };
        println!("{seconds}");
    }
    Ok(())
}

fn time<Case, Answer>(cases: &[Case], solve: impl Fn(&Case) -> Answer) -> f64 {
    let began = Instant::now();
    cases.iter().for_each(|case| drop(black_box(solve(case))));
    began.elapsed().as_secs_f64()
}
