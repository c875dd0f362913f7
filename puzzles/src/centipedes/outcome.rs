//! The result of a simulation.

use std::fmt;

use super::printout::Printer;

/// A cell on which segments collided.
#[derive(Clone, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Site {
    /// Its column.
    pub x: usize,
    /// Its row, from the bottom.
    pub y: usize,
    /// How many segments it holds.
    pub segments: usize,
    /// The round in which the site formed, counted from 1.
    pub round: usize,
    /// The indices of the centipedes that met here, each listed once. The first was already on the
    /// cell, the second ran into it, and the others follow in order of arrival.
    pub centipedes: Vec<usize>,
}

/// The final state of a set. It displays as the judge's printout.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outcome {
    pub(super) side: usize,
    pub(super) sites: Vec<Site>,
    pub(super) fell_off: usize,
    pub(super) rounds: usize,
}

impl Outcome {
    /// The collision sites, in the order in which they formed.
    pub fn sites(&self) -> &[Site] {
        &self.sites
    }

    /// How many segments left the board.
    pub fn fell_off(&self) -> usize {
        self.fell_off
    }

    /// The number of rounds in which something moved.
    pub fn rounds(&self) -> usize {
        self.rounds
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut page = Vec::new();
        Printer::default().print(
            self.side,
            self.sites.iter().map(|site| (site.x, site.y)),
            &mut page,
        );
        f.write_str(&String::from_utf8_lossy(&page))
    }
}
