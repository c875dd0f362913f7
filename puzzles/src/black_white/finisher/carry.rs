//! Moves single tiles and changes nothing else. Many such moves, or *carries*, can share one
//! *slide*: the same shift of one line, repeated.
//!
//! Slide a column, slide a row, slide the column back, and slide the row back. Only two cycles of
//! three tiles change. One is where the lines cross. The other has the hand and one cell near an
//! end of each line. If those two cells are black, the net effect is to move one tile between the
//! row and the column. Any number of columns can share the row's slide, so in bulk a tile costs two
//! shifts.

use super::canvas::{Canvas, Place};
use super::limit::Limit;
use crate::black_white::sorting::sort_by_ranks;
use crate::black_white::{Direction, Shift};

/// A request to move a white tile to a black cell in a different row and column.
#[derive(Clone, Copy)]
pub(super) struct Wish {
    pub from: Place,
    pub to: Place,
    pub gain: u8,
}

/// The construction that made the wishes. It confirms each move, because earlier moves can change
/// the value of later ones.
pub(super) trait Planner {
    fn canvas(&self) -> &Canvas;

    /// Moves the tile on the canvas and returns `true`, unless the move is no longer useful.
    fn grant(&mut self, wish: Wish) -> bool;
}

/// One way to carry out a wish: the shared slide moves the row or the column of `from` or of `to`,
/// and the `cross` line passes through the other cell.
#[derive(Clone, Copy)]
struct Carry {
    wish: Wish,
    slide: Shift,
    reach: usize,
    cross: Shift,
    depth: usize,
    crossing: Place,
    on_slide: Place,
}

impl Carry {
    fn new(wish: Wish, axis: usize) -> [Self; 2] {
        [[wish.from, wish.to], [wish.to, wish.from]].map(|[on_slide, on_cross]| {
            let mut crossing = on_cross;
            crossing[axis] = on_slide[axis];
            let towards_crossing = |place: Place, axis: usize| {
                let is_backward = place[1 - axis] > crossing[1 - axis];
                let direction = Direction::ALL[2 * axis + usize::from(is_backward)];
                (
                    Shift { direction, line: place[axis] },
                    place[1 - axis].abs_diff(crossing[1 - axis]),
                )
            };
            let (slide, reach) = towards_crossing(on_slide, axis);
            let (cross, depth) = towards_crossing(on_cross, 1 - axis);
            Self { wish, slide, reach, cross, depth, crossing, on_slide }
        })
    }

    /// The wish's gain in shifts, minus the shifts of its cross line.
    fn profit(&self, price: f64) -> f64 {
        price * f64::from(self.wish.gain) - 2.0 * self.depth as f64
    }

    /// Whether the cross line must move before the slide. The order sets the direction in which the
    /// three tiles cycle, and the cell where the lines cross must keep its colour.
    fn crosses_first(&self, canvas: &Canvas) -> bool {
        canvas.is_white(self.crossing) != canvas.is_white(self.on_slide)
    }
}

/// The cell whose tile is in the hand after `shift` is made `count` times.
fn last_out(shift: Shift, count: usize, side: usize) -> Place {
    let direction = shift.direction as usize;
    let along = if direction.is_multiple_of(2) { side - count } else { count - 1 };
    if direction < 2 { [shift.line, along] } else { [along, shift.line] }
}

/// Carries out the wishes that cost less than `price` shifts per unit of gain, and returns their
/// number.
pub(super) fn carry(
    planner: &mut impl Planner,
    wishes: &[Wish],
    price: f64,
    limit: Limit,
    shifts: &mut Vec<Shift>,
) -> usize {
    let side = planner.canvas().side;
    let mut by_slide = vec![Vec::new(); 4 * side];
    for (index, &wish) in
        wishes.iter().enumerate().take_while(|(index, _)| index % 4096 != 0 || limit.allows(0))
    {
        for (way, carry) in (0..2).flat_map(|axis| Carry::new(wish, axis)).enumerate() {
            if carry.profit(price) > 0.0 {
                by_slide[carry.slide.direction as usize * side + carry.slide.line]
                    .push((4 * index + way) as u32);
            }
        }
    }
    let mut batch = Batch { is_taken: vec![false; side], is_exit: vec![false; side] };
    let mut granted = 0;
    for codes in by_slide
        .into_iter()
        .filter(|codes| !codes.is_empty())
        .take_while(|codes| limit.allows(5 * codes.len()))
    {
        let decode = |code: u32| {
            Carry::new(wishes[code as usize / 4], code as usize / 2 % 2)[code as usize % 2]
        };
        let mut carries: Vec<Carry> = codes.into_iter().map(decode).collect();
        let canvas = planner.canvas();
        carries.retain(|carry| {
            canvas.is_white(carry.wish.from)
                && !canvas.is_white(carry.wish.to)
                && !canvas.is_white(last_out(carry.slide, carry.reach, side))
        });
        sort_by_ranks(&mut carries, |carry| {
            let is_blocked = canvas.is_white(last_out(carry.cross, carry.depth, side));
            let effort = carry.depth + usize::from(u8::MAX - carry.wish.gain);
            [effort, 2 * carry.reach + usize::from(is_blocked)]
        });
        let reach = batch.best_reach(&carries, price);
        carries.retain(|carry| carry.reach <= reach);
        let chosen = batch.choose(planner, &carries);
        granted += chosen.len();
        write(&chosen, shifts);
    }
    granted
}

/// Tracks the cells in use on a slide's line, because two carries must not change the same cell.
struct Batch {
    is_taken: Vec<bool>,
    is_exit: Vec<bool>,
}

impl Batch {
    /// A carry's three positions along the slide's line: `crossing`, `on_slide`, and the cell whose
    /// tile ends up in the hand.
    fn places(&self, carry: &Carry) -> [usize; 3] {
        let along = 1 - carry.slide.direction as usize / 2;
        let exit = last_out(carry.slide, carry.reach, self.is_taken.len());
        [carry.crossing[along], carry.on_slide[along], exit[along]]
    }

    fn has_room(&self, carry: &Carry) -> bool {
        let [crossing, own, exit] = self.places(carry);
        let is_free = |place: usize| !self.is_taken[place] && !self.is_exit[place] && place != exit;
        is_free(crossing) && is_free(own) && !self.is_taken[exit]
    }

    fn mark(&mut self, carry: &Carry, is_used: bool) {
        let [crossing, own, exit] = self.places(carry);
        self.is_taken[crossing] = is_used;
        self.is_taken[own] = is_used;
        self.is_exit[exit] = is_used;
    }

    /// The most profitable distance to slide the line, in cells; 0 if no distance is profitable.
    fn best_reach(&mut self, carries: &[Carry], price: f64) -> usize {
        let mut profits = Vec::new();
        let mut counted = std::collections::HashSet::new();
        for carry in carries {
            let Wish { from, to, .. } = carry.wish;
            if self.has_room(carry) && !counted.contains(&from) && !counted.contains(&to) {
                counted.extend([from, to]);
                self.mark(carry, true);
                profits.push((carry.reach, carry.profit(price)));
            }
        }
        carries.iter().for_each(|carry| self.mark(carry, false));
        sort_by_ranks(&mut profits, |&(reach, _)| [reach, 0]);
        let mut sum = 0.0;
        let mut best = (0, 0.0);
        for (reach, profit) in profits {
            sum += profit;
            if sum - 2.0 * reach as f64 >= best.1 {
                best = (reach, sum - 2.0 * reach as f64);
            }
        }
        best.0
    }

    /// Offers the planner each carry that fits in the batch. Returns the accepted carries, each
    /// with its value of `crosses_first`.
    fn choose(&mut self, planner: &mut impl Planner, carries: &[Carry]) -> Vec<(Carry, bool)> {
        let mut chosen: Vec<(Carry, bool)> = Vec::new();
        for carry in carries {
            let canvas = planner.canvas();
            let Wish { from, to, .. } = carry.wish;
            if !self.has_room(carry) || !canvas.is_white(from) || canvas.is_white(to) {
                continue;
            }
            let crosses_first = carry.crosses_first(canvas);
            // When several cross lines move together, only the last one passes its end tile to the
            // slide's line, so only that tile must be black.
            let is_covered = chosen
                .iter()
                .any(|(other, first)| (other.reach, *first) == (carry.reach, crosses_first));
            let exit = last_out(carry.cross, carry.depth, canvas.side);
            let is_clear = !canvas.is_white(exit) && ![to, carry.crossing].contains(&exit);
            if (is_covered || is_clear) && planner.grant(carry.wish) {
                self.mark(carry, true);
                chosen.push((*carry, crosses_first));
            }
        }
        chosen.iter().for_each(|(carry, _)| self.mark(carry, false));
        chosen
    }
}

/// Appends the shifts for a batch. Each cross line moves and later moves back, and these pairs nest
/// like brackets. A line with `crosses_first` moves before the slide, and moves back when the slide
/// has gone its `reach`. Any other line moves when the returning slide is at its `reach`, and moves
/// back after the slide.
fn write(chosen: &[(Carry, bool)], shifts: &mut Vec<Shift>) {
    let Some(reach) = chosen.iter().map(|(carry, _)| carry.reach).max() else { return };
    let slide = chosen[0].0.slide;
    let nested = |crosses_first: bool| {
        let of_kind = chosen.iter().filter(|(_, first)| *first == crosses_first);
        let mut innermost_first: Vec<&Carry> = of_kind.map(|(carry, _)| carry).collect();
        sort_by_ranks(&mut innermost_first, |carry| [carry.reach, 0]);
        innermost_first
    };
    let way_out = |innermost_first: Vec<&Carry>| {
        let mut way = Vec::new();
        for carry in innermost_first.iter().rev() {
            way.extend(std::iter::repeat_n(carry.cross, carry.depth));
        }
        let mut slid = 0;
        for carry in innermost_first {
            way.extend(std::iter::repeat_n(slide, carry.reach - slid));
            way.extend(std::iter::repeat_n(carry.cross.inverse(), carry.depth));
            slid = carry.reach;
        }
        way.extend(std::iter::repeat_n(slide, reach - slid));
        way
    };
    shifts.extend(way_out(nested(true)));
    shifts.extend(way_out(nested(false)).into_iter().rev().map(Shift::inverse));
}
