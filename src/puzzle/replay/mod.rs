//! From an input and an answer to what is shown of them: replays, each under the judge's verdict.
//! It takes one pass over both texts, and keeps only the cases that will be shown.

mod page;
mod pass;
mod single;

pub(crate) use page::{page, page_data};
pub(crate) use pass::{Remarks, Settings};
pub(crate) use single::single;
