//! Reading frames and resolving targets.

mod capture;
mod consequence;
mod frame_api;
mod geometry;
mod held;
mod matches;
mod outline;
mod print;
mod sought;
mod survey;
mod target;

pub(crate) use capture::Extent;
pub(crate) use frame_api::*;
pub(crate) use held::Held;
pub(crate) use outline::{Read, node_of};
pub(crate) use target::{Described, Element, PointTarget, Target, given, is_ref};
