//! The frozen project: a run copies the user's files once, and works in that copy.
//!
//! Nothing here works out which files a solver uses. `walk` sorts every file by a few stated rules,
//! `freeze` puts their contents into the `Cache`, and a `Checkout` makes a working folder from
//! that, on this machine or on another.

mod build;
mod cache;
pub(crate) mod cargo;
mod checkout;
mod credentials;
pub(crate) mod environment;
mod freeze;
mod kinds;
mod memo;
mod patterns;
mod restore;
mod search_paths;
mod source;
mod stamp;
mod walk;
mod words;
mod written;

pub(crate) use build::Build;
pub(crate) use cache::Cache;
pub(crate) use checkout::Checkout;
pub(crate) use credentials::{is_credential_in, is_credential_variable};
pub(crate) use freeze::{Freeze, freeze};
pub(crate) use kinds::{CMAKE_MARK, has_code_name, is_installed};
pub(crate) use memo::Memo;
pub(crate) use patterns::Patterns;
pub(crate) use restore::restore;
pub(crate) use stamp::Stamp;
pub(crate) use walk::Scope;
