//! Boards unlike the contest's: the kinds of picture that people draw, and noise.

use super::Board;
use super::generator::CONTEST_SIDES;
use crate::random::Rng;

/// The minimum side at which every style of drawing can have several groups.
pub(super) const MIN_SIDE: usize = 12;

type Painter = fn(&mut Rng, usize) -> Board;

pub(super) const PAINTERS: [(&str, Painter); 8] = [
    ("stripes", stripes),
    ("diagonals", diagonals),
    ("rings", rings),
    ("discs", discs),
    ("blocks", blocks),
    ("lattice", lattice),
    ("lettering", lettering),
    ("maze", maze),
];

/// A drawing of at least two groups.
pub(super) fn draw(paint: Painter, seed: u64, side: Option<usize>) -> Board {
    let (mut rng, side) = begin(seed, side);
    loop {
        let board = paint(&mut rng, side);
        if board.groups().len() > 1 {
            return board;
        }
    }
}

/// Each cell is white with the same chance.
pub(super) fn noise(seed: u64, side: Option<usize>, density: Option<f64>) -> Board {
    let (mut rng, side) = begin(seed, side);
    let drawn_density = 0.02 + 0.48 * rng.unit();
    Board::painted(side, |_, _| rng.chance(density.unwrap_or(drawn_density)))
}

fn begin(seed: u64, side: Option<usize>) -> (Rng, usize) {
    let mut rng = Rng::new(seed);
    let drawn_side = rng.between(*CONTEST_SIDES.start(), *CONTEST_SIDES.end());
    (rng, side.unwrap_or(drawn_side))
}

/// Alternating white and black bands along one coordinate, such as the row or the radius.
#[derive(Clone, Copy)]
struct Bands {
    width: usize,
    period: usize,
    offset: usize,
}

impl Bands {
    fn new(rng: &mut Rng, min_width: usize) -> Self {
        let width = min_width + rng.below(3);
        let period = width + rng.between(2, 7);
        Self { width, period, offset: rng.below(period) }
    }

    fn is_white(self, measure: usize) -> bool {
        (measure + self.offset) % self.period < self.width
    }
}

fn stripes(rng: &mut Rng, side: usize) -> Board {
    let bands = Bands::new(rng, 1);
    let is_upright = rng.chance(0.5);
    Board::painted(side, |row, column| bands.is_white(if is_upright { column } else { row }))
}

fn diagonals(rng: &mut Rng, side: usize) -> Board {
    let bands = Bands::new(rng, 1);
    let is_rising = rng.chance(0.5);
    Board::painted(side, |row, column| {
        bands.is_white(row + if is_rising { column } else { side - column })
    })
}

fn rings(rng: &mut Rng, side: usize) -> Board {
    let is_round = rng.chance(0.5);
    let bands = Bands::new(rng, if is_round { 2 } else { 1 });
    Board::painted(side, |row, column| {
        let [down, across] = [row, column].map(|line| line.abs_diff(side / 2));
        let radius =
            if is_round { (down * down + across * across).isqrt() } else { down.max(across) };
        radius < side / 2 && bands.is_white(radius)
    })
}

fn discs(rng: &mut Rng, side: usize) -> Board {
    let discs: Vec<[usize; 3]> = (0..rng.between(2, 8))
        .map(|_| [rng.below(side), rng.below(side), rng.between(side / 20 + 1, side / 7 + 1)])
        .collect();
    Board::painted(side, |row, column| {
        discs.iter().any(|&[middle_row, middle_column, radius]| {
            row.abs_diff(middle_row).pow(2) + column.abs_diff(middle_column).pow(2)
                <= radius * radius
        })
    })
}

fn blocks(rng: &mut Rng, side: usize) -> Board {
    let count = rng.between(2, 8);
    let mut span = || {
        let length = rng.between(side / 12 + 1, side / 4);
        let start = rng.below(side - length + 1);
        start..start + length
    };
    let blocks: Vec<_> = (0..count).map(|_| (span(), span())).collect();
    Board::painted(side, |row, column| {
        blocks.iter().any(|(rows, columns)| rows.contains(&row) && columns.contains(&column))
    })
}

fn lattice(rng: &mut Rng, side: usize) -> Board {
    let width = rng.between(1, 3);
    let bands = Bands { width, period: width + rng.between(1, 3), offset: rng.below(4) };
    Board::painted(side, |row, column| bands.is_white(row) && bands.is_white(column))
}

/// Capitals of three columns and five rows: an octal digit for each row, from the top.
const LETTERS: [u16; 16] = [
    0o75755, 0o74447, 0o74747, 0o74744, 0o74557, 0o55755, 0o72227, 0o11157, 0o44447, 0o75557,
    0o75744, 0o74717, 0o72222, 0o55557, 0o55722, 0o71747,
];

fn lettering(rng: &mut Rng, side: usize) -> Board {
    let stroke = rng.between(side / 60 + 1, side / 20 + 1);
    let strokes = side / stroke;
    let per_line = (strokes - 1) / 4;
    let lines = rng.between(1, (strokes - 1) / 7);
    let top = rng.between(1, strokes - 7 * lines);
    let text: Vec<u16> = (0..lines * per_line)
        .map(|_| if rng.chance(0.15) { 0 } else { rng.pick(&LETTERS) })
        .collect();
    Board::painted(side, |row, column| {
        let (Some(down), Some(across)) =
            ((row / stroke).checked_sub(top), (column / stroke).checked_sub(1))
        else {
            return false;
        };
        let is_in_letter =
            down / 7 < lines && across / 4 < per_line && down % 7 < 5 && across % 4 < 3;
        is_in_letter
            && text[down / 7 * per_line + across / 4] >> (14 - 3 * (down % 7) - across % 4) & 1 == 1
    })
}

/// The walls of a maze with loops: each post has a wall to the post above it or to its left, or none.
fn maze(rng: &mut Rng, side: usize) -> Board {
    let pitch = rng.between(2, 6);
    let posts = side.div_ceil(pitch) + 1;
    let open_share = 0.03 + 0.15 * rng.unit();
    let goes_up: Vec<Option<bool>> =
        (0..posts * posts).map(|_| (!rng.chance(open_share)).then(|| rng.chance(0.5))).collect();
    Board::painted(side, |row, column| {
        let wall = goes_up[row.div_ceil(pitch) * posts + column.div_ceil(pitch)];
        match (row % pitch == 0, column % pitch == 0) {
            (true, true) => true,
            (false, false) => false,
            (_, is_upright) => wall == Some(is_upright),
        }
    })
}

#[test]
fn every_drawing_has_several_groups_from_the_least_side_on() {
    for (name, paint) in PAINTERS {
        for side in MIN_SIDE..40 {
            let board = draw(paint, side as u64, Some(side));
            assert!(board.side() == side && board.groups().len() > 1, "{name} at {side}");
        }
    }
}
