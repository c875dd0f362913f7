//! A seed keeps its meaning: the generators' bytes are pinned for every style and flag.

use std::fmt::Display;

use gridwright::{centipedes, roses};
use sha1::{Digest, Sha1};

use crate::test_dir::TestDir;

#[test]
fn seeds_give_the_released_bytes() {
    let folder = TestDir::new();
    let pins = include_str!("../fixtures/generated.sha1").lines();
    for pin in pins.filter(|line| !line.starts_with('#')) {
        let (expected, arguments) = pin.split_once(' ').unwrap();
        let digest = Sha1::digest(folder.output(&format!("gen {arguments}")));
        let found: String = digest.iter().map(|byte| format!("{byte:02x}")).collect();
        assert_eq!(found, expected, "gen {arguments}");
    }
}

#[test]
fn the_library_generates_what_the_command_does() {
    fn text(cases: impl Iterator<Item = impl Display>) -> String {
        cases.take(100).map(|case| case.to_string()).collect()
    }
    let generated = |puzzle| TestDir::new().output(&format!("gen {puzzle} --seed 3 --cases 100"));
    assert_eq!(text(roses::generate(3)) + "0\n", generated("roses"));
    assert_eq!(text(centipedes::generate(3)), generated("centipedes"));
}
