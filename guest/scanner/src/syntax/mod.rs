//! Turns the places that the filter marks into candidates: a name, a value, and the form that pairs them.
//!
//! The readers know punctuation. What a word means they ask the lexicon, and whether a value is a secret they ask the
//! judge that they are handed. Each is a plain function that may look at the lines around its own; see [`Walk`] for how
//! that works on a stream.

mod address;
mod armour;
mod assignment;
mod below;
mod block;
mod bytes;
mod command;
mod dump;
mod escaped;
mod expression;
mod manifest;
mod mark;
mod markup;
mod named;
mod nearby;
mod prose;
mod reader;
mod record;
mod run;
mod shape;
mod site;
mod table;
mod value;
mod walk;

pub(crate) use mark::{Candidate, Cell, Form, Judge, Mark, Secret, Source, Verdict, What};
pub use reader::LOOK_AHEAD_BYTES;
pub(crate) use reader::{LOOK_BEHIND_BYTES, Setting};
pub(crate) use walk::Walk;
