//! Joins groups by carrying single tiles: spare tiles into gaps, and isolated tiles to a group. The
//! cheapest connections are made first, so that many share each slide (see `carry`).

use super::canvas::{Canvas, GapFinder, Place};
use super::carry::{Planner, Wish, carry};
use super::limit::Limit;
use crate::black_white::{Board, Shift};

/// The first pass's limit on shifts per connection. Every carry takes at least two shifts.
const FIRST_PRICE: f64 = 2.2;
const PRICE_GROWTH: f64 = 1.2;
/// The limit rises after a pass that makes less than this fraction of the missing connections.
const GOOD_PASS: f64 = 0.1;
/// The base number of candidates, nearest first: spare tiles for each gap, and destinations for
/// each isolated tile.
const CHOICES: usize = 10;

/// Returns shifts that reduce the number of groups. One group remains, unless the carries are
/// blocked or `limit` is reached.
pub(super) fn mend(board: &Board, limit: Limit) -> Vec<Shift> {
    let canvas = Canvas::new(board);
    let mut mender = Mender { joined: canvas.clone(), canvas };
    let mut finder = GapFinder::new(board.side);
    let mut shifts = Vec::new();
    let mut price = FIRST_PRICE;
    let mut fewest_gaps = usize::MAX;
    while mender.canvas.groups() > 1 && price < 8.0 * board.side as f64 {
        let gaps = finder.gaps(&mender.canvas);
        if !limit.allows(board.white.len())
            || limit.is_reached(
                shifts.len() + (f64::from(mender.canvas.groups() - 1) * price / 2.0) as usize,
            )
        {
            break;
        }
        if gaps.len() >= fewest_gaps {
            price *= PRICE_GROWTH;
        }
        fewest_gaps = fewest_gaps.min(gaps.len());
        let links = f64::from(mender.canvas.groups() - 1);
        mender.imagine(&gaps);
        let wishes = mender.wishes(&gaps, price, limit);
        let granted = carry(&mut mender, &wishes, price, limit, &mut shifts);
        if granted == 0 {
            price *= PRICE_GROWTH * PRICE_GROWTH;
        } else if (granted as f64) < GOOD_PASS * links {
            price *= PRICE_GROWTH;
        }
    }
    debug_assert!(board.after(&shifts) == (mender.canvas.board(), false));
    shifts
}

struct Mender {
    canvas: Canvas,
    /// The board with all gaps filled. A tile is not spare if removing it would split this board.
    joined: Canvas,
}

impl Mender {
    fn imagine(&mut self, gaps: &[Place]) {
        self.joined.copy_from(&self.canvas);
        gaps.iter().for_each(|&gap| self.joined.flip_known(gap, 0));
    }

    fn wishes(&self, gaps: &[Place], price: f64, limit: Limit) -> Vec<Wish> {
        let Self { canvas, joined } = self;
        // Many carries share one slide, so search further than a single carry could afford.
        let furthest = (price as usize + 2).min(2 * canvas.side);
        let near =
            |centre: Place| (2..=furthest).flat_map(move |steps| canvas.diamond(centre, steps));
        // If a gap is still open at a high price, its nearest candidates are blocked, so try more.
        let choices = CHOICES + price as usize;
        let is_lone = |tile: Place| canvas.sides(tile) == 0;
        let mut verdicts = vec![None; canvas.side * canvas.side];
        let mut is_spare = |tile: Place| {
            canvas.is_white(tile)
                && *verdicts[tile[0] * canvas.side + tile[1]]
                    .get_or_insert_with(|| joined.is_spare(tile) && canvas.is_spare(tile))
        };
        let may_go_on = || limit.allows(10 * choices + furthest * furthest / 2);
        let mut wishes = Vec::new();
        for &to in gaps.iter().filter(|&&gap| canvas.sides(gap) > 0).take_while(|_| may_go_on()) {
            let tiles = near(to).filter(|&tile| is_spare(tile)).take(choices);
            wishes.extend(tiles.map(|from| Wish { from, to, gain: 1 + u8::from(is_lone(from)) }));
        }
        for from in canvas
            .tiles()
            .into_iter()
            .filter(|&tile| is_lone(tile) && is_spare(tile))
            .take_while(|_| may_go_on())
        {
            let berths =
                near(from).filter(|&cell| !joined.is_white(cell) && canvas.sides(cell) > 0);
            wishes.extend(berths.take(choices).map(|to| Wish { from, to, gain: 1 }));
        }
        wishes
    }
}

impl Planner for Mender {
    fn canvas(&self) -> &Canvas {
        &self.canvas
    }

    fn grant(&mut self, Wish { from, to, .. }: Wish) -> bool {
        let is_gap = self.joined.is_white(to);
        let narrows_a_gap = is_gap && self.canvas.sides(to) == 1;
        let change = self.canvas.flip(to) + self.canvas.flip(from);
        if change < i32::from(narrows_a_gap) {
            let cuts = if is_gap { 0 } else { self.joined.flip(to) } + self.joined.flip(from);
            if cuts <= 0 {
                return true;
            }
            self.joined.flip_known(from, -cuts);
            if !is_gap {
                self.joined.flip_known(to, 0);
            }
        }
        self.canvas.flip_known(from, -change);
        self.canvas.flip_known(to, 0);
        false
    }
}
