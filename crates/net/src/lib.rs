//! Keeps requests that a model or a page chose away from this machine and its network.

mod address;
mod guard;

pub use guard::{AllowedHost, Guard, Refusal, Resolve, SystemResolver};
