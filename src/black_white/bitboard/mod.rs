//! Boards kept as bit masks and rings of neighbours, on which the search and the constructions
//! count groups without looking at the whole board.

pub mod bits;
pub mod cells;
pub mod layout;
pub mod outcome;
mod sets;
pub mod spanning;
