//! Contest scoring, significance tests and confidence intervals. No code here does I/O.

mod cpu_loss;
pub(crate) mod elimination;
pub(crate) mod leader;
pub(crate) mod measure;
pub(crate) mod paired;
pub(crate) mod sequential;
pub(crate) mod shared;
pub(crate) mod statistics;

#[cfg(test)]
mod simulation;
