use gridwright::centipedes::Set;

pub type Cell = (i64, i64);

#[derive(Debug, Default, PartialEq)]
pub struct Trace {
    /// Cell, round and the centipede of each segment there, in order of forming.
    pub sites: Vec<(Cell, usize, Vec<usize>)>,
    pub fell_off: usize,
    /// After each turn that moved something, the free segments as centipede, index and cell.
    pub turns: Vec<Vec<(usize, usize, Cell)>>,
}

/// Moves every segment on its own, and compares every pair of them after each turn.
pub fn simulate(set: &Set) -> Trace {
    let delta = |number: usize| match set.centipedes()[number].direction.letter() {
        'U' => (0, 1),
        'D' => (0, -1),
        'L' => (-1, 0),
        _ => (1, 0),
    };
    let mut free = Vec::new();
    for (number, centipede) in set.centipedes().iter().enumerate() {
        let (dx, dy) = delta(number);
        let x = centipede.x as i64;
        let y = centipede.y as i64;
        free.extend(
            (0..centipede.length)
                .map(|index| (number, index, (x - dx * index as i64, y - dy * index as i64))),
        );
    }
    let mut trace = Trace::default();
    let board = 0..set.size() as i64;
    for round in 1..=set.size() + 31 {
        for mover in 0..set.centipedes().len() {
            let (moving, mut others): (Vec<_>, Vec<_>) =
                free.iter().copied().partition(|segment| segment.0 == mover);
            for &(_, index, (x, y)) in &moving {
                let cell = (x + delta(mover).0, y + delta(mover).1);
                if !board.contains(&cell.0) || !board.contains(&cell.1) {
                    trace.fell_off += 1;
                } else if let Some(site) = trace.sites.iter_mut().find(|site| site.0 == cell) {
                    site.2.push(mover);
                } else if let Some(victim) = others.iter().position(|other| other.2 == cell) {
                    trace.sites.push((cell, round, vec![others.remove(victim).0, mover]));
                } else {
                    others.push((mover, index, cell));
                }
            }
            others.sort_unstable();
            free = others;
            if !moving.is_empty() {
                trace.turns.push(free.clone());
            }
        }
    }
    assert!(free.is_empty());
    trace
}
