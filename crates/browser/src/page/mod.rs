//! Reading frames and resolving targets.

mod capture;
mod frame_api;
mod geometry;
mod outline;
mod survey;
mod target;

pub(crate) use capture::{ARTIFACTS, Extent, Shot, stamped};
pub(crate) use frame_api::*;
pub(crate) use outline::{Read, print};
pub(crate) use target::{Element, PointTarget, Target};
