//! Sets and outcomes under the `serde` feature.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::{Centipede, Outcome, Set, Site};
use crate::InputError;
use crate::serial::{require, serialise_as};

#[derive(Serialize, Deserialize)]
#[serde(rename = "Set")]
struct SetForm {
    size: usize,
    centipedes: Vec<Centipede>,
}
serialise_as!(Set, SetForm);

impl SetForm {
    fn of(set: &Set) -> Self {
        Self { size: set.size(), centipedes: set.centipedes().to_vec() }
    }

    fn checked(self) -> Result<Set, InputError> {
        Set::new(self.size, self.centipedes)
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename = "Outcome")]
struct OutcomeForm {
    size: usize,
    sites: Vec<Site>,
    fell_off: usize,
    rounds: usize,
}
serialise_as!(Outcome, OutcomeForm);

impl OutcomeForm {
    fn of(outcome: &Outcome) -> Self {
        let Outcome { side, sites, fell_off, rounds } = outcome.clone();
        Self { size: side, sites, fell_off, rounds }
    }

    fn checked(self) -> Result<Outcome, InputError> {
        let Self { size: side, sites, fell_off, rounds } = self;
        require((1..=Set::MAX_SIZE).contains(&side), "the size must be from 1 to 1,000")?;
        let mut cells = HashSet::new();
        for site in &sites {
            require(site.x < side && site.y < side, "a site lies off the board")?;
            require(cells.insert((site.x, site.y)), "two sites lie on one cell")?;
            require((1..=rounds).contains(&site.round), "a site formed outside the rounds")?;
            let met: HashSet<_> = site.centipedes.iter().collect();
            require(
                met.len() == site.centipedes.len() && (2..=site.segments).contains(&met.len()),
                "a site must list two or more centipedes, each once, and hold a segment of each",
            )?;
        }
        let cause = "the sites are not in the order in which they formed";
        require(sites.is_sorted_by_key(|site| site.round), cause)?;
        let segments = sites.iter().fold(fell_off, |sum, site| sum.saturating_add(site.segments));
        require(segments <= side * side, "there are more segments than cells")?;
        Ok(Outcome { side, sites, fell_off, rounds })
    }
}
