//! Contest scoring, significance tests and confidence intervals. No code here does I/O.

mod cpu_loss;
pub(crate) mod elimination;
pub(crate) mod leader;
pub(crate) mod measure;
pub(crate) mod paired;
pub(crate) mod shared;

#[cfg(test)]
mod simulation;
