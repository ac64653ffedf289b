//! What is known of programs, as tables. `tests/tables.rs` runs the example of every row.

pub mod builders;
pub mod clients;
pub mod files;
mod index;
pub mod inspectors;
pub mod interpreters;
pub mod launchers;
pub mod messengers;
pub mod printers;
pub mod text_tools;
