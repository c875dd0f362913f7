//! The simulation, at a constant cost per move.
//!
//! A segment is free while it is on the board and not on a site. The free segments of a centipede
//! form a few unbroken pieces. When a piece advances, only its two ends change, so a move reads one
//! cell and writes at most two. When a piece is struck, it splits, and the cells of the shorter
//! part get a new piece index. Pieces of one centipede never meet, because the rear piece ends on
//! the site that split them.

use std::hint::select_unpredictable;

use super::{Direction, Outcome, Set, Site};

/// A cell holds `EMPTY`, a pile's index plus 1, or `FIRST_PIECE` plus a piece's index. The first pile
/// has the segments that fall off the board, and the others are the sites.
const EMPTY: u32 = 0;
const OFF_BOARD: u32 = 1;
const FIRST_PIECE: u32 = 1 << 31;

/// One centipede's move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Turn {
    /// The round, from 1.
    pub round: usize,
    /// The centipede that moved, from 0.
    pub centipede: usize,
}

/// A segment that is still marching.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Segment {
    /// Its column.
    pub x: usize,
    /// Its row, from the bottom.
    pub y: usize,
    /// The centipede that it belongs to.
    pub centipede: usize,
    /// Its place in that centipede; the head is 0.
    pub index: usize,
    /// Where it marches.
    pub direction: Direction,
}

#[derive(Clone, Copy, Debug, Default)]
#[repr(align(32))]
struct Piece {
    /// The cell in front of the head.
    ahead: u32,
    tail: u32,
    stride: i32,
    centipede: u32,
    /// The index of the piece's last segment within its centipede.
    last_segment: u32,
    /// The next piece to move; 0 after the last of a round.
    next: u32,
    /// The pile that the piece is bound for, unless it meets something new on the way.
    pile: u32,
}

impl Piece {
    fn is_gone(&self) -> bool {
        self.tail == self.ahead
    }

    fn length(&self) -> u32 {
        self.ahead.abs_diff(self.tail) / self.stride.unsigned_abs()
    }

    /// Its cells, from the tail.
    fn cells(self) -> impl Iterator<Item = usize> {
        let next = move |cell: &u32| Some(cell.wrapping_add_signed(self.stride));
        let cells = std::iter::successors(Some(self.tail), next);
        cells.take_while(move |&cell| cell != self.ahead).map(|cell| cell as usize)
    }

    /// Whether the next move strikes a piece, or is the first onto a site.
    #[inline(always)]
    fn arrives(&self, cells: &[u32]) -> bool {
        let occupant = cells[self.ahead as usize];
        occupant.min(occupant ^ self.pile) != EMPTY
    }

    /// Makes any other move. If the head enters a pile, the segment behind it becomes the head. The
    /// processor cannot predict that, so there is no branch.
    #[inline(always)]
    fn creep(&mut self, index: u32, cells: &mut [u32]) {
        let ahead = &mut cells[self.ahead as usize];
        let is_free = *ahead == EMPTY;
        *ahead = select_unpredictable(is_free, FIRST_PIECE + index, *ahead);
        cells[self.tail as usize] = EMPTY;
        self.ahead = self.ahead.wrapping_add_signed(select_unpredictable(is_free, self.stride, 0));
        self.tail = self.tail.wrapping_add_signed(self.stride);
    }
}

#[derive(Clone, Copy, Debug, Default)]
struct Pile {
    cell: u32,
    /// Includes the segments that are bound for it, so that a move need not count.
    segments: u32,
    round: u32,
}

/// A set in motion, to be stepped turn by turn.
///
/// ```
/// use gridwright::centipedes::Simulation;
///
/// let mut simulation = Simulation::new(&"2\nR 1 4 5\nL 1 6 5".parse()?);
/// assert_eq!(simulation.step().map(|turn| turn.centipede), Some(0));
/// assert_eq!(simulation.segments().map(|segment| segment.x).collect::<Vec<_>>(), [5, 6]);
/// simulation.step();
/// assert_eq!(simulation.outcome().sites().len(), 1);
/// assert_eq!(simulation.step(), None);
/// # Ok::<(), gridwright::InputError>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Simulation {
    side: usize,
    /// The board, with a border of `OFF_BOARD` cells around it.
    cells: Vec<u32>,
    /// The pieces form a linked list in the order of their turns. Piece 0 is only the list's head.
    pieces: Vec<Piece>,
    last_moved: u32,
    piles: Vec<Pile>,
    /// Pairs of a site, as a cell holds it, and a centipede that left segments there, in order of arrival.
    arrivals: Vec<(u32, u32)>,
    round: u32,
}

impl Simulation {
    /// The set before its first turn.
    pub fn new(set: &Set) -> Self {
        let mut simulation = Self::default();
        simulation.restart(set);
        simulation
    }

    pub(super) fn restart(&mut self, set: &Set) {
        let width = set.side + 2;
        if self.side == set.side && self.pieces.first().is_some_and(|head| head.next == 0) {
            // A finished run leaves nothing on the board but its sites.
            self.piles[1..].iter().for_each(|site| self.cells[site.cell as usize] = EMPTY);
        } else {
            self.cells = vec![OFF_BOARD; width * width];
            (1..=set.side).for_each(|y| self.cells[y * width + 1..][..set.side].fill(EMPTY));
        }
        self.piles.clear();
        self.piles.push(Pile::default());
        self.arrivals.clear();
        self.pieces.clear();
        self.pieces.push(Piece::default());
        self.side = set.side;
        self.last_moved = 0;
        self.round = 1;
        for (number, centipede) in set.centipedes.iter().enumerate() {
            let (dx, dy) = centipede.direction.delta();
            let stride = (dy * width as isize + dx) as i32;
            let head = ((centipede.y + 1) * width + centipede.x + 1) as u32;
            let last_segment = centipede.length as u32 - 1;
            let piece = Piece {
                ahead: head.wrapping_add_signed(stride),
                tail: head.wrapping_add_signed(-stride * last_segment as i32),
                stride,
                centipede: number as u32,
                last_segment,
                next: 0,
                pile: OFF_BOARD,
            };
            self.insert_after(number, piece);
            self.piles[0].segments += centipede.length as u32;
        }
    }

    /// Plays the next turn of a centipede that still has segments to move. Returns `None` if no
    /// centipede has any.
    pub fn step(&mut self) -> Option<Turn> {
        let mut piece = self.next_piece_of_any_round()?;
        let centipede = self.pieces[piece].centipede;
        while piece != 0 && self.pieces[piece].centipede == centipede {
            self.advance(piece);
            piece = self.next_piece();
        }
        Some(Turn { round: self.round as usize, centipede: centipede as usize })
    }

    /// Plays all the turns that are left.
    pub fn run(&mut self) {
        while let Some(piece) = self.next_piece_of_any_round() {
            self.advance(piece);
            self.march();
        }
    }

    /// The fast path: makes the next moves until a piece arrives somewhere or is gone.
    fn march(&mut self) {
        let (cells, pieces) = (&mut self.cells[..], &mut self.pieces[..]);
        let (mut last_moved, mut round) = (self.last_moved, self.round);
        let (first, mut next) = (pieces[0].next, pieces[last_moved as usize].next);
        loop {
            let index = select_unpredictable(next == 0, first, next);
            let piece = &mut pieces[index as usize];
            if piece.is_gone() || piece.arrives(cells) {
                break;
            }
            piece.creep(index, cells);
            round += u32::from(next == 0);
            (last_moved, next) = (index, piece.next);
        }
        (self.last_moved, self.round) = (last_moved, round);
    }

    /// The segments that are still marching.
    pub fn segments(&self) -> impl Iterator<Item = Segment> {
        self.pieces.iter().skip(1).flat_map(move |piece| {
            let direction = match piece.stride {
                1 => Direction::Right,
                -1 => Direction::Left,
                2.. => Direction::Up,
                _ => Direction::Down,
            };
            (0..piece.length()).rev().map(move |from_tail| {
                let cell = piece.tail.wrapping_add_signed(piece.stride * from_tail as i32);
                let (x, y) = self.coordinates(cell);
                let index = (piece.last_segment - from_tail) as usize;
                Segment { x, y, centipede: piece.centipede as usize, index, direction }
            })
        })
    }

    /// What has happened so far.
    pub fn outcome(&self) -> Outcome {
        let mut piles = self.piles.clone();
        for piece in self.pieces.iter().skip(1) {
            piles[piece.pile as usize - 1].segments -= piece.length();
        }
        let site = |(pile, (x, y)): (&Pile, _)| Site {
            x,
            y,
            segments: pile.segments as usize,
            round: pile.round as usize,
            centipedes: Vec::new(),
        };
        let mut sites: Vec<Site> = piles.iter().skip(1).zip(self.site_cells()).map(site).collect();
        for &(site, centipede) in &self.arrivals {
            let met = &mut sites[site as usize - 2].centipedes;
            if !met.contains(&(centipede as usize)) {
                met.push(centipede as usize);
            }
        }
        let rounds = if self.last_moved == 0 { 0 } else { self.round as usize };
        let fell_off = piles.first().map_or(0, |pile| pile.segments as usize);
        Outcome { side: self.side, sites, fell_off, rounds }
    }

    pub(super) fn site_cells(&self) -> impl Iterator<Item = (usize, usize)> {
        self.piles.iter().skip(1).map(|site| self.coordinates(site.cell))
    }

    fn coordinates(&self, cell: u32) -> (usize, usize) {
        let width = self.side as u32 + 2;
        ((cell % width) as usize - 1, (cell / width) as usize - 1)
    }

    /// Returns the next piece of this round, or 0. It unlinks the empty pieces that it passes.
    #[inline]
    fn next_piece(&mut self) -> usize {
        loop {
            let next = self.pieces[self.last_moved as usize].next as usize;
            if next == 0 || !self.pieces[next].is_gone() {
                return next;
            }
            self.pieces[self.last_moved as usize].next = self.pieces[next].next;
        }
    }

    #[inline]
    fn next_piece_of_any_round(&mut self) -> Option<usize> {
        if self.pieces.is_empty() {
            return None;
        }
        if let piece @ 1.. = self.next_piece() {
            return Some(piece);
        }
        let last_moved = std::mem::take(&mut self.last_moved);
        let piece = self.next_piece();
        if piece == 0 {
            self.last_moved = last_moved;
            return None;
        }
        self.round += 1;
        Some(piece)
    }

    #[inline]
    fn advance(&mut self, index: usize) {
        self.last_moved = index as u32;
        if self.pieces[index].arrives(&self.cells) {
            let ahead = self.pieces[index].ahead;
            if let Some(victim) = self.cells[ahead as usize].checked_sub(FIRST_PIECE) {
                self.strike(victim as usize, ahead);
            }
            let (site, piece) = (self.cells[ahead as usize], &mut self.pieces[index]);
            let old = std::mem::replace(&mut piece.pile, site);
            self.piles[old as usize - 1].segments -= piece.length();
            self.piles[site as usize - 1].segments += piece.length();
            self.arrivals.push((site, piece.centipede));
        }
        self.pieces[index].creep(index as u32, &mut self.cells);
    }

    /// Makes a site of the segment of piece `victim` that lies on `cell`.
    fn strike(&mut self, victim: usize, cell: u32) {
        let whole = self.pieces[victim];
        let site = self.piles.len() as u32 + 1;
        let rear = Piece { ahead: cell, pile: site, ..whole };
        let stopped = rear.length() + 1;
        let front = Piece {
            tail: cell.wrapping_add_signed(whole.stride),
            last_segment: whole.last_segment.wrapping_sub(stopped),
            ..whole
        };
        self.cells[cell as usize] = site;
        self.piles[whole.pile as usize - 1].segments -= stopped;
        self.piles.push(Pile { cell, segments: stopped, round: self.round });
        self.arrivals.push((site, whole.centipede));

        let span = |piece: Piece| piece.ahead.abs_diff(piece.tail);
        let (longer, shorter) =
            if span(front) >= span(rear) { (front, rear) } else { (rear, front) };
        self.pieces[victim] = longer;
        if !shorter.is_gone() {
            self.insert_after(victim, shorter);
        }
    }

    #[inline(always)]
    fn insert_after(&mut self, before: usize, piece: Piece) {
        let index = self.pieces.len() as u32;
        let next = std::mem::replace(&mut self.pieces[before].next, index);
        piece.cells().for_each(|cell| self.cells[cell] = FIRST_PIECE + index);
        self.pieces.push(Piece { next, ..piece });
    }
}
