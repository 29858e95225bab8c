//! Collecting a table or a list over all of its pages.

mod pager;
mod pages;
mod spool;

pub(crate) use pages::Collection;
pub(crate) use spool::Destination;
