//! The contract, tested through the real component. `CONTEXT_GATEWAY_PLUGIN` names a build other than the embedded one.

mod capabilities;
mod config;
mod faults;
mod firewall;
mod git;
mod host;
mod lifecycle;
mod native_compact;
mod normalize;
mod opaque;
mod order;
mod request_cache;
mod restart;
mod restore;
mod store;
mod stored;
#[path = "../support/mod.rs"]
mod support;
mod workplace;
