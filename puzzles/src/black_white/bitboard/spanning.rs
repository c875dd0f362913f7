//! A minimum spanning tree over the groups, by a breadth-first search from all groups at once.
//! Where the searches from two unconnected groups meet, the path between them becomes a *bridge*.

use super::bits::Bits;
use super::cells::Cells;
use super::layout::Layout;
use super::outcome::Outcome;
use super::sets::DisjointSets;
use crate::random::Rng;

const FREE: u32 = u32::MAX;
const RIM: u32 = u32::MAX - 1;
/// The value of `headings` on a white tile, where a search starts.
const ROOT: u8 = 4;

#[derive(Clone)]
pub struct SpanningTree<const W: usize> {
    /// For each cell, the run of tiles whose search reached it.
    owners: Cells<u32, W>,
    /// For each cell, the direction in which the search entered it.
    headings: Cells<u8, W>,
    /// The two tiles that each bridge of the last tree joins, the shortest first.
    pub links: Vec<[usize; 2]>,
    sets: DisjointSets,
    front: Vec<u32>,
    next_front: Vec<u32>,
}

impl<const W: usize> SpanningTree<W> {
    pub fn new(side: usize) -> Self {
        let mut owners = Cells::new(side);
        owners.fill(RIM);
        Self {
            owners,
            headings: Cells::new(side),
            links: Vec::new(),
            sets: DisjointSets::default(),
            front: Vec::new(),
            next_front: Vec::new(),
        }
    }

    /// Calls `lay` with each cell of each bridge. `rng` chooses among equally short bridges.
    pub fn span(&mut self, outcome: &Outcome<W>, rng: &mut Rng, mut lay: impl FnMut(usize)) {
        let mut groups = self.label_tiles(&outcome.rows);
        self.links.clear();
        while groups > 1 {
            // First join frontiers that already touch. Their bridges are one cell shorter than
            // those of frontiers that reach the same free cell.
            for claims in [false, true] {
                let start = rng.below(self.front.len());
                let turn = rng.below(4);
                for index in (start..self.front.len()).chain(0..start) {
                    let cell = self.front[index] as usize;
                    let owner = self.owners[cell];
                    for heading in (turn..turn + 4).map(|heading| heading % 4) {
                        let next = cell.wrapping_add_signed(Layout::<W>::AROUND[heading]);
                        let other = self.owners[next];
                        if other == FREE && claims {
                            self.owners[next] = owner;
                            self.headings[next] = heading as u8;
                            self.next_front.push(next as u32);
                        } else if other < RIM && other != owner && self.sets.join(owner, other) {
                            groups -= 1;
                            let ends = [cell, next].map(|from| self.trace_back(from, &mut lay));
                            self.links.push(ends);
                        }
                    }
                }
            }
            std::mem::swap(&mut self.front, &mut self.next_front);
            self.next_front.clear();
        }
    }

    /// Gives each run of tiles a set, joins the runs that touch, and returns the number of groups.
    /// The tiles next to a black cell become the first frontier.
    fn label_tiles(&mut self, rows: &[Bits<W>]) -> usize {
        self.sets.clear();
        self.front.clear();
        let mut groups = 0;
        for (row, &tiles) in rows.iter().enumerate() {
            let first = Layout::<W>::cell(row, 0);
            self.owners[first..][..rows.len()].fill(FREE);
            self.headings[first..][..rows.len()].fill(ROOT);
            let mut ends = tiles & !tiles.down();
            (tiles & !tiles.up()).each(|start| {
                let end = ends.lowest().unwrap_or(start);
                ends.toggle(end);
                self.owners[first + start..=first + end].fill(self.sets.add());
                groups += 1;
            });
            let above = rows.get(row.wrapping_sub(1)).copied().unwrap_or(Bits::NONE);
            let below = rows.get(row + 1).copied().unwrap_or(Bits::NONE);
            let contacts = tiles & above;
            (contacts & !contacts.up()).each(|column| {
                let cell = first + column;
                let upper = self.owners[cell - Layout::<W>::STRIDE];
                groups -= usize::from(self.sets.join(self.owners[cell], upper));
            });
            let inner = contacts & below & tiles.up() & tiles.down();
            (tiles ^ inner).each(|column| self.front.push((first + column) as u32));
        }
        groups
    }

    /// Follows the search back from `cell`, calls `lay` on each black cell, and returns the tile
    /// where the search started.
    fn trace_back(&self, mut cell: usize, lay: &mut impl FnMut(usize)) -> usize {
        while self.headings[cell] != ROOT {
            lay(cell);
            cell = cell.wrapping_add_signed(-Layout::<W>::AROUND[usize::from(self.headings[cell])]);
        }
        cell
    }
}
