//! The settings, how their layers merge, and how `allow` is saved.

mod file;
mod layers;
mod schema;

pub use file::{Layer, MAX_CONFIG_BYTES, Problem, Source};
pub(crate) use file::{decode, with_allowed};
pub use layers::{Loaded, MAX_PROJECT_RULES, load};
pub use schema::{Budgets, Config, FirewallConfig, Mode, RestorePolicy, Rule};
