//! A value's place in a command line, as two parts.

use super::{Layer, Slot};

/// A slot in two parts. In `echo '{"pw": "…"}'`, `inner` is the JSON string, and the shell's quotes are a carrier.
#[derive(Default)]
pub(super) struct Place {
    pub inner: Slot,
    /// The escaping that programs and shells take off the text, the innermost first.
    pub carriers: Vec<Layer>,
}

impl Place {
    pub fn carried_by(mut self, layers: impl IntoIterator<Item = Layer>) -> Self {
        self.carriers.extend(layers);
        self
    }

    pub fn slot(self) -> Slot {
        self.inner.within(&self.carriers)
    }
}

impl From<Slot> for Place {
    fn from(inner: Slot) -> Self {
        Self { inner, carriers: Vec::new() }
    }
}
