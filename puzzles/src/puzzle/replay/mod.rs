//! Turns an input and an answer into replays, each with the judge's verdict. It reads both texts
//! once, and keeps only the cases that will be shown.

mod page;
mod pass;
mod single;
mod summary;

pub use page::{page, page_data, warning_in};
pub use pass::Settings;
pub use single::single;
pub use summary::Remarks;
