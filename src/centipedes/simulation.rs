//! The simulation, at a constant cost per move.
//!
//! A segment is free while it is on the board and not on a site. The free segments of a centipede
//! form a few unbroken pieces. When a piece advances, only its two ends change, so a move reads one
//! cell and writes at most two. When a piece is struck, it splits, and the cells of the shorter
//! part get a new piece index. Pieces of one centipede never meet, because the rear piece ends on
//! the site that split them.

use super::{Direction, Outcome, Set, Site};

/// A cell holds `EMPTY`, `OFF_BOARD`, a piece's index, or `FIRST_SITE` plus a site's index.
const EMPTY: u32 = 0;
const FIRST_SITE: u32 = 1 << 31;
const OFF_BOARD: u32 = u32::MAX;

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
struct Piece {
    head: u32,
    stride: i32,
    length: u32,
    centipede: u32,
    /// The index of the piece's first segment within its centipede.
    first_segment: u32,
    /// The next piece to move; 0 after the last of a round.
    next: u32,
    /// The site that the piece last entered. This avoids adding to `arrivals` for every segment.
    last_site: u32,
}

impl Piece {
    fn cell(&self, behind_head: u32) -> usize {
        self.head.wrapping_add_signed(-self.stride * behind_head as i32) as usize
    }
}

#[derive(Clone, Copy, Debug)]
struct Pile {
    cell: u32,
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
    /// Pairs of a site and a centipede that left segments there, in order of arrival.
    arrivals: Vec<(u32, u32)>,
    round: u32,
    free_segments: usize,
    fell_off: usize,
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
        if self.side == set.side && self.free_segments == 0 {
            // A finished run leaves nothing on the board but its sites.
            self.piles.iter().for_each(|pile| self.cells[pile.cell as usize] = EMPTY);
        } else {
            self.cells = vec![OFF_BOARD; width * width];
            (1..=set.side).for_each(|y| self.cells[y * width + 1..][..set.side].fill(EMPTY));
        }
        self.piles.clear();
        self.arrivals.clear();
        self.pieces.clear();
        self.pieces.push(Piece::default());
        self.side = set.side;
        self.last_moved = 0;
        self.round = 1;
        self.free_segments = 0;
        self.fell_off = 0;
        for (number, centipede) in set.centipedes.iter().enumerate() {
            let (dx, dy) = centipede.direction.delta();
            let piece = Piece {
                head: ((centipede.y + 1) * width + centipede.x + 1) as u32,
                stride: (dy * width as isize + dx) as i32,
                length: centipede.length as u32,
                centipede: number as u32,
                ..Piece::default()
            };
            self.insert_after(number, piece);
            self.free_segments += centipede.length;
        }
    }

    /// Plays the next turn of a centipede that still has segments to move. Returns `None` if no
    /// centipede has any.
    pub fn step(&mut self) -> Option<Turn> {
        if self.free_segments == 0 {
            return None;
        }
        let mut piece = self.next_piece_of_any_round();
        let centipede = self.pieces[piece].centipede;
        while piece != 0 && self.pieces[piece].centipede == centipede {
            self.advance(piece);
            piece = self.next_piece();
        }
        Some(Turn { round: self.round as usize, centipede: centipede as usize })
    }

    /// Plays all the turns that are left.
    pub fn run(&mut self) {
        while self.free_segments > 0 {
            self.march_until_blocked();
            let piece = self.next_piece_of_any_round();
            self.advance(piece);
        }
    }

    /// The fast path: makes the next moves for as long as they go onto empty cells, as most do.
    fn march_until_blocked(&mut self) {
        let cells = &mut self.cells[..];
        let pieces = &mut self.pieces[..];
        let mut last_moved = self.last_moved;
        let mut round = self.round;
        loop {
            let next = pieces[last_moved as usize].next;
            let index = if next == 0 { pieces[0].next } else { next };
            let piece = &mut pieces[index as usize];
            let ahead = piece.head.wrapping_add_signed(piece.stride);
            if piece.length == 0 || cells[ahead as usize] != EMPTY {
                break;
            }
            cells[piece.cell(piece.length - 1)] = EMPTY;
            cells[ahead as usize] = index;
            piece.head = ahead;
            last_moved = index;
            round += u32::from(next == 0);
        }
        self.last_moved = last_moved;
        self.round = round;
    }

    /// The segments that are still marching.
    pub fn segments(&self) -> impl Iterator<Item = Segment> {
        self.pieces.iter().flat_map(move |piece| {
            let direction = match piece.stride {
                1 => Direction::Right,
                -1 => Direction::Left,
                2.. => Direction::Up,
                _ => Direction::Down,
            };
            (0..piece.length).map(move |behind| {
                let (x, y) = self.coordinates(piece.cell(behind));
                let index = (piece.first_segment + behind) as usize;
                Segment { x, y, centipede: piece.centipede as usize, index, direction }
            })
        })
    }

    /// What has happened so far.
    pub fn outcome(&self) -> Outcome {
        let site = |(pile, (x, y)): (&Pile, _)| Site {
            x,
            y,
            segments: pile.segments as usize,
            round: pile.round as usize,
            centipedes: Vec::new(),
        };
        let mut sites: Vec<Site> = self.piles.iter().zip(self.site_cells()).map(site).collect();
        for &(site, centipede) in &self.arrivals {
            let met = &mut sites[site as usize].centipedes;
            if !met.contains(&(centipede as usize)) {
                met.push(centipede as usize);
            }
        }
        let rounds = if self.last_moved == 0 { 0 } else { self.round as usize };
        Outcome { side: self.side, sites, fell_off: self.fell_off, rounds }
    }

    pub(super) fn site_cells(&self) -> impl Iterator<Item = (usize, usize)> {
        self.piles.iter().map(|pile| self.coordinates(pile.cell as usize))
    }

    fn coordinates(&self, cell: usize) -> (usize, usize) {
        (cell % (self.side + 2) - 1, cell / (self.side + 2) - 1)
    }

    /// Returns the next piece of this round, or 0. It unlinks the empty pieces that it passes.
    #[inline]
    fn next_piece(&mut self) -> usize {
        loop {
            let next = self.pieces[self.last_moved as usize].next as usize;
            if next == 0 || self.pieces[next].length > 0 {
                return next;
            }
            self.pieces[self.last_moved as usize].next = self.pieces[next].next;
        }
    }

    #[inline]
    fn next_piece_of_any_round(&mut self) -> usize {
        match self.next_piece() {
            0 => {
                self.round += 1;
                self.last_moved = 0;
                self.next_piece()
            }
            piece => piece,
        }
    }

    #[inline]
    fn advance(&mut self, index: usize) {
        self.last_moved = index as u32;
        let piece = &mut self.pieces[index];
        let ahead = piece.head.wrapping_add_signed(piece.stride);
        self.cells[piece.cell(piece.length - 1)] = EMPTY;
        let mut occupant = self.cells[ahead as usize];
        if occupant == EMPTY {
            self.cells[ahead as usize] = index as u32;
            piece.head = ahead;
            return;
        }
        // The head leaves the board or stays on a site. The segment behind it becomes the head.
        piece.length -= 1;
        piece.first_segment += 1;
        self.free_segments -= 1;
        if occupant == OFF_BOARD {
            self.fell_off += 1;
            return;
        }
        if occupant < FIRST_SITE {
            occupant = self.strike(occupant as usize, ahead);
        }
        self.piles[(occupant - FIRST_SITE) as usize].segments += 1;
        let piece = &mut self.pieces[index];
        if std::mem::replace(&mut piece.last_site, occupant) != occupant {
            self.arrivals.push((occupant - FIRST_SITE, piece.centipede));
        }
    }

    /// Stops the segment of piece `victim` that lies on `cell`, and returns the new site.
    fn strike(&mut self, victim: usize, cell: u32) -> u32 {
        let whole = self.pieces[victim];
        let ahead = ((whole.head as i32 - cell as i32) / whole.stride) as u32;
        let site = FIRST_SITE + self.piles.len() as u32;
        self.cells[cell as usize] = site;
        self.piles.push(Pile { cell, segments: 1, round: self.round });
        self.arrivals.push((site - FIRST_SITE, whole.centipede));
        self.free_segments -= 1;

        let front = Piece { length: ahead, ..whole };
        let rear = Piece {
            head: cell.wrapping_add_signed(-whole.stride),
            length: whole.length - ahead - 1,
            first_segment: whole.first_segment + ahead + 1,
            ..whole
        };
        let (longer, shorter) =
            if front.length >= rear.length { (front, rear) } else { (rear, front) };
        self.pieces[victim] = longer;
        if shorter.length > 0 {
            self.insert_after(victim, shorter);
        }
        site
    }

    fn insert_after(&mut self, before: usize, mut piece: Piece) {
        let index = self.pieces.len() as u32;
        piece.next = std::mem::replace(&mut self.pieces[before].next, index);
        (0..piece.length).for_each(|behind| self.cells[piece.cell(behind)] = index);
        self.pieces.push(piece);
    }
}
