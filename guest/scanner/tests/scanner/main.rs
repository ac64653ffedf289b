//! The scanner through its public interface. Accuracy over many layouts is measured in `tests/accuracy`.

mod field_reports;
mod known_values;
mod properties;
mod rules;
mod text;
