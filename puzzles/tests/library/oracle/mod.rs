pub mod black_white;
pub mod centipedes;
pub mod roses;
