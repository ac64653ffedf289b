//! Finds a table's row by a program's name. Each command is looked up many times, which a search row by row makes slow.

use foldhash::HashMap;

/// The position of the first row that lists each program.
pub(super) struct Index(HashMap<&'static str, usize>);

impl Index {
    /// Takes the programs of each row, in order.
    pub fn of(rows: &mut dyn Iterator<Item = &'static [&'static str]>) -> Self {
        let mut positions = HashMap::default();
        for (position, programs) in rows.enumerate() {
            for &program in programs {
                positions.entry(program).or_insert(position);
            }
        }
        Self(positions)
    }

    pub fn position(&self, program: &str) -> Option<usize> {
        self.0.get(program).copied()
    }
}
