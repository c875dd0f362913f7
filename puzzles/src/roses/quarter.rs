//! The garden folded onto its upper right quarter.
//!
//! A route costs the same in all four rotations. So a cell can stand for its rotations, as long as
//! the counts of a route that reaches it are rotated too. That cell is their *twin*.

use super::Garden;
use super::route::{Offset, Step};

/// The twin of everything off the map.
pub(super) const OFF_MAP: usize = 0;
pub(super) const PLINTH: usize = 1;
/// The other twins follow row by row, upwards from the plinth.
const FIRST_CELL: usize = 2;

/// A cell, as its twin and the number of clockwise quarter turns from the twin to the cell.
#[derive(Clone, Copy)]
pub(super) struct Folded(u32);

impl Folded {
    pub fn twin(self) -> usize {
        self.0 as usize / 4
    }

    pub fn turns(self) -> u32 {
        self.0 % 4
    }
}

#[derive(Default)]
pub(super) struct Quarter {
    /// The number of cells between the plinth and the outside.
    pub half: usize,
    /// For each twin, bit k is set if it has a rose in facing k, that is, after the route is rotated
    /// clockwise by k quarter turns.
    pub masks: Vec<u8>,
    /// For each twin, its neighbours in the order of `Step::ALL`.
    pub neighbours: Vec<[Folded; 4]>,
    /// The twins that touch the outside.
    pub edge: Vec<u32>,
}

impl Quarter {
    #[cfg(test)]
    pub fn of(garden: &Garden) -> Self {
        let mut quarter = Self::default();
        quarter.lay_out(garden);
        quarter
    }

    pub fn lay_out(&mut self, garden: &Garden) {
        let (side, half) = (garden.side, garden.side / 2);
        if self.half != half || self.neighbours.is_empty() {
            self.resize(half);
        }
        let (roses, last) = (&garden.roses[..], side * side - 1);
        for (up, masks) in self.masks[FIRST_CELL..].chunks_exact_mut(half + 1).enumerate() {
            let row = half - 1 - up;
            for (column, mask) in (half..).zip(masks) {
                let (own, turned) = (row * side + column, column * side + side - 1 - row);
                let rose = |cell: usize| u8::from(roses[cell]);
                *mask = rose(own)
                    | rose(turned) << 1
                    | rose(last - own) << 2
                    | rose(last - turned) << 3;
            }
        }
    }

    fn resize(&mut self, half: usize) {
        self.half = half;
        let reach = half as isize;
        let cells = (1..=reach).flat_map(|up| (0..=reach).map(move |right| (-up, right)));
        let mut neighbours = Vec::with_capacity(FIRST_CELL + half * (half + 1));
        neighbours.push([Folded(0); 4]);
        for offset in std::iter::once((0, 0)).chain(cells) {
            neighbours.push(Step::ALL.map(|step| self.fold(step.from(offset))));
        }
        let is_on_edge = |&twin: &usize| neighbours[twin].iter().any(|it| it.twin() == OFF_MAP);
        self.edge = (PLINTH..neighbours.len()).filter(is_on_edge).map(|twin| twin as u32).collect();
        self.masks = vec![0; neighbours.len()];
        self.neighbours = neighbours;
    }

    #[inline]
    pub fn fold(&self, offset: Offset) -> Folded {
        let (up, right, turns) = match offset {
            (0, 0) => return Folded(4 * PLINTH as u32),
            (down @ ..0, right @ 0..) => (-down, right, 0),
            (down @ 0.., right @ 1..) => (right, down, 1),
            (down @ 1.., right @ ..=0) => (down, -right, 2),
            (down, right) => (-right, -down, 3),
        };
        let (up, right) = (up as usize, right as usize);
        let is_on_map = up.max(right) <= self.half;
        let twin =
            if is_on_map { FIRST_CELL + (up - 1) * (self.half + 1) + right } else { OFF_MAP };
        Folded(4 * twin as u32 + turns)
    }

    /// The mask of a cell, which is its twin's mask rotated.
    pub fn mask(&self, cell: Folded) -> u8 {
        (self.masks[cell.twin()] * 17) >> cell.turns() & 15
    }
}

#[test]
fn a_cell_has_the_roses_of_its_four_rotations_in_order() {
    let garden: Garden = "5\nRR.R.\n.R..R\nR.P..\n...RR\n.R...".parse().unwrap();
    let quarter = Quarter::of(&garden);
    for mut offset in (-2..=2).flat_map(|down| (-2..=2).map(move |right| (down, right))) {
        let mask = quarter.mask(quarter.fold(offset));
        for facing in 0..4 {
            assert_eq!(mask >> facing & 1 == 1, garden.roses[garden.index(offset).unwrap()]);
            offset = (offset.1, -offset.0);
        }
    }
    assert_eq!(quarter.fold((3, -1)).twin(), OFF_MAP);
}
