//! The scripts that draw each built-in puzzle in a page.

/// Returns the modules of the puzzle with this name. Each comes after those that it imports.
pub(super) fn of(name: &str) -> &'static [&'static str] {
    match name {
        "black-white" => &[
            include_str!("../../viewer/black-white-rules.js"),
            include_str!("../../viewer/black-white-drawing.js"),
            include_str!("../../viewer/black-white.js"),
        ],
        "roses" => &[include_str!("../../viewer/roses.js")],
        "centipedes" => &[
            include_str!("../../viewer/centipedes-strikes.js"),
            include_str!("../../viewer/centipedes.js"),
        ],
        _ => &[],
    }
}

#[test]
fn every_puzzle_has_a_script() {
    assert!(crate::puzzle::list::PROFILES.iter().all(|profile| !of(profile.name).is_empty()));
}
