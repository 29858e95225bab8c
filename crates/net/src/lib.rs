//! Keeps requests that a model or a page chose away from this machine and its network.

mod address;
mod guard;
mod proxy;

pub use guard::{AllowedHost, Guard, Refusal, Resolve, SystemResolver};
pub use proxy::Proxy;
