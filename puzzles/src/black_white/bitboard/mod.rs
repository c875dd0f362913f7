//! Boards stored as bit masks, with each cell's 8 neighbours cached. The search and the
//! constructions use them to count groups without scanning the whole board.

pub mod bits;
pub mod cells;
pub mod instructions;
pub mod layout;
pub mod lines;
pub mod outcome;
mod sets;
pub mod spanning;
