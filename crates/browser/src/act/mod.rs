//! Sending input, waiting for the work that it caused, and saying what changed.

mod edit;
mod go;
mod keyboard;
mod mouse;
mod report;
mod settle;

pub(crate) use edit::{Edit, Place, check_edit};
pub(crate) use go::{Destination, Opening};
pub(crate) use keyboard::Chord;
pub(crate) use mouse::{Button, mouse_event};
pub(crate) use settle::Cause;
