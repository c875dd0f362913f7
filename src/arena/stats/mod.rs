//! Contest scoring, significance tests and confidence intervals. No code here does I/O.

pub(crate) mod leader;
pub(crate) mod measure;
pub(crate) mod paired;
pub(crate) mod sequential;
pub(crate) mod statistics;
