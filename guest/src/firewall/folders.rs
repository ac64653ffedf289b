//! The folders in which stored sessions worked.
//!
//! A project may be named like its password. Its agent finds the session and the files by that path, so `/srv/Shop24`
//! stays as it is where `DB_PASSWORD=Shop24` is hidden.

use std::collections::BTreeSet;
use std::ops::Range;

use memchr::memmem;

#[derive(Default)]
pub(super) struct Folders(BTreeSet<String>);

impl Folders {
    pub fn add(&mut self, folder: &str) {
        self.0.insert(folder.to_owned());
    }

    /// Whether `span` lies in a place where `text` spells out one of the paths.
    pub fn cover(&self, text: &[u8], span: &Range<usize>) -> bool {
        self.0.iter().map(String::as_bytes).filter(|folder| folder.len() > span.len()).any(|folder| {
            let within = memmem::find_iter(folder, &text[span.clone()]);
            let starts = within.filter_map(|within| span.start.checked_sub(within));
            starts.filter_map(|start| text.get(start..start + folder.len())).any(|written| spells(written, folder))
        })
    }
}

/// Agents also name a folder of their own after the path, with a dash for each character that is no letter or digit.
fn spells(written: &[u8], folder: &[u8]) -> bool {
    written
        .iter()
        .zip(folder)
        .all(|(written, own)| written == own || (*written == b'-' && !own.is_ascii_alphanumeric()))
}
