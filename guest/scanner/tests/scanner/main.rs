//! The scanner through its public interface. Accuracy over many layouts is measured in `tests/accuracy`.

mod crossed;
mod field_reports;
mod key_gutters;
mod known_values;
mod layouts;
mod reasons;
mod rules;
#[path = "../../../../tests/support/secrets.rs"]
mod secrets;
mod text;
