use std::process::Command;
use std::sync::LazyLock;

use crate::sandbox::{GRIDWRIGHT, Ran, Sandbox};

static PLANTED: LazyLock<String> = LazyLock::new(|| {
    let (source, program) = (
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/planted.rs"),
        concat!(env!("CARGO_TARGET_TMPDIR"), "/planted"),
    );
    assert!(
        Command::new("rustc")
            .args(["--edition=2024", "-O", source, "-o", program])
            .status()
            .unwrap()
            .success()
    );
    program.to_owned()
});

fn stress(puzzle: &str, command: &[&str]) -> Ran {
    let arguments =
        ["stress", puzzle, "--seed", "1", "--runs", "12", "--for", "1h", "--time", "60s", "--"];
    Ran::of(Sandbox::new().command(GRIDWRIGHT).args(arguments).args(command).spawn().unwrap())
}

#[test]
fn planted_bugs_are_caught_and_shrunk_to_a_few_legal_lines() {
    for (puzzle, bug, most_lines) in [
        ("centipedes", "spares-the-wounded", 4),
        ("roses", "ignores-border", 7),
        ("centipedes", "keeps-state", 5),
    ] {
        let ran = stress(puzzle, &[&PLANTED, bug]).exits(1).says("Expected:").says("Given:");
        assert!(ran.out.lines().count() <= most_lines, "{}", ran.out);
        Sandbox::new().feed(&format!("validate {puzzle}"), &ran.out).exits(0);
        assert_eq!(ran.err.contains("case 2"), bug == "keeps-state");
    }
}

#[test]
fn a_right_solver_passes() {
    for puzzle in ["roses", "centipedes"] {
        assert_eq!(stress(puzzle, &[&PLANTED, "none"]).exits(0).says("No failure").out, "");
    }
}

#[test]
fn a_board_shrinks_to_two_tiles_on_the_contests_least_side() {
    let ran = stress("black-white", &["echo", "0"]).exits(1).says("2 groups remain");
    assert!(ran.out.starts_with("20\n") && ran.out.matches('X').count() == 2, "{}", ran.out);
}
