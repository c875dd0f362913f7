//! The table of best-known costs that a built-in puzzle may have.

use std::collections::HashMap;

use crate::arena::hash::sha1_of;
use crate::arena::store::format::Manifest;
use crate::puzzle::list::{self, Visitor};
use crate::puzzle::{Puzzle, write_input};

/// The lowest known cost of each input, by the input's hash.
pub(super) type KnownCosts = HashMap<String, u64>;

pub(super) fn known_costs(manifest: &Manifest) -> KnownCosts {
    let costs = manifest.is_built_in().then(|| list::visit(&manifest.puzzle, &Lookup));
    costs.flatten().unwrap_or_default()
}

struct Lookup;

impl Visitor for Lookup {
    type Output = KnownCosts;

    fn visit<P: Puzzle>(&self) -> KnownCosts {
        let hashed = |(case, cost)| {
            let mut input = Vec::new();
            write_input::<P>([case], &mut input).ok()?;
            Some((sha1_of(&input[..]).ok()?, cost))
        };
        P::best_known().into_iter().filter_map(hashed).collect()
    }
}
