//! The module `gridwright._native`. The package's Python files give its functions their public
//! names and documentation. The comments on the classes here become their docstrings.

mod arguments;
mod black_white;
mod cases;
mod centipedes;
mod errors;
mod grid;
mod interrupt;
mod pickle;
mod roses;

use pyo3::prelude::*;

/// The native part of Gridwright. Import it through the puzzles' modules.
#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::black_white::{
        Board, Game, Shift, Solution, check_board, format_shifts, generate_board, improve_shifts,
        read_board, read_shifts, solve_board,
    };
    #[pymodule_export]
    use crate::centipedes::{Outcome, Set, check_sets, generate_sets, read_sets, solve_set};
    #[pymodule_export]
    use crate::roses::{
        Garden, Route, check_gardens, generate_gardens, read_gardens, solve_garden,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
