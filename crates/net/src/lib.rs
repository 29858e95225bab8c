//! Reaches the outside through the network's proxy, and keeps requests that a model or a page chose
//! away from this machine and its network.

mod address;
mod client;
pub mod download;
mod failure;
mod guard;
mod network_proxy;
mod peer;
mod proxy;
// macOS answers on no loopback address but 127.0.0.1.
#[cfg(all(test, not(target_os = "macos")))]
mod rebinding;
mod resolver;
mod route;
mod upstream;

pub use address::is_this_machine;
pub use client::{GetError, client_builder, send};
pub use failure::Failure;
pub use guard::{AllowedHost, Guard, Refusal};
pub use network_proxy::Upstream;
pub use proxy::Proxy;
pub use resolver::{Resolve, SystemResolver};
pub use route::{Route, route};
