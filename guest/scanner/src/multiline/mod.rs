//! Detectors that a line sets going, and that then read each following line until their construct ends.

pub(crate) mod gutter;
mod key;
mod manifest;
mod nested;
mod table;

use std::ops::Range;

use crate::bytes::{BLANK, Class, NAME, Text};
use crate::detect::{Hit, Line, Progress};
use crate::judge::name::Name;
use key::{Armour, Body};
use manifest::Manifest;
use nested::{Expect, Nested, Unnamed};
use table::Table;

/// How much a [`Stream`](crate::Stream) holds back at most, while later lines decide whether earlier ones are secret.
pub const LOOK_AHEAD_BYTES: usize = 64 << 10;

/// The constructs that are open. There is at most one of each sort, so a line costs a bounded number of readings.
#[derive(Default)]
pub(crate) struct Followers {
    armour: Option<Armour>,
    body: Option<Body>,
    nested: Option<Nested>,
    unnamed: Option<Unnamed>,
    table: Option<Table>,
    manifest: Option<Manifest>,
}

/// Moves spans toward the start of the text.
pub(crate) fn shift<'a>(spans: impl IntoIterator<Item = &'a mut Range<usize>>, distance: usize) {
    for span in spans {
        *span = span.start - distance..span.end - distance;
    }
}

impl Followers {
    pub fn is_listening(&self) -> bool {
        self.armour.is_some()
            || self.body.is_some()
            || self.nested.is_some()
            || self.unnamed.is_some()
            || self.table.is_some()
            || self.manifest.is_some()
    }

    /// `whole` is the text that `line` and the undecided lines lie in.
    pub fn read(&mut self, whole: &[u8], line: &mut Line) {
        self.armour.take_if(|armour| !armour.read(line));
        self.body.take_if(|body| !body.read(whole, line));
        self.nested.take_if(|nested| !nested.read(line));
        self.unnamed.take_if(|unnamed| !unnamed.read(whole, line));
        self.table.take_if(|table| !table.read(line));
        self.manifest.take_if(|manifest| !manifest.read(whole, line));
    }

    pub fn finish(&mut self, whole: &[u8], hits: &mut Vec<Hit>) {
        if let Some(body) = &mut self.body {
            body.close(whole, hits);
        }
        if let Some(manifest) = &mut self.manifest {
            manifest.close(whole, hits);
        }
        *self = Self::default();
    }

    /// The first place that may yet turn out to be secret.
    pub fn undecided_from(&self) -> Option<usize> {
        let lists = [
            self.armour.as_ref().map(|armour| &armour.last_lines),
            self.body.as_ref().map(|body| &body.lines),
            self.unnamed.as_ref().map(|unnamed| &unnamed.value),
            self.manifest.as_ref().map(|manifest| &manifest.undecided),
        ];
        lists.into_iter().filter_map(|spans| Some(spans?.first()?.start)).min()
    }

    pub fn shift(&mut self, distance: usize) {
        shift(self.armour.iter_mut().flat_map(|armour| &mut armour.last_lines), distance);
        shift(self.unnamed.iter_mut().flat_map(|unnamed| &mut unnamed.value), distance);
        shift(self.body.iter_mut().flat_map(|body| &mut body.lines), distance);
        shift(self.manifest.iter_mut().flat_map(|manifest| &mut manifest.undecided), distance);
    }

    /// The value of `name` is on the lines below.
    pub fn expect_value(&mut self, line: &Line, name: Name) {
        self.nested = Some(Nested::new(line, name, Expect::Below));
    }

    /// The value of `name` is in another field of the record that this line is part of.
    pub fn expect_field(&mut self, line: &Line, name: Name) {
        self.nested = Some(Nested::new(line, name, Expect::Field));
    }

    /// The line is a command that prints `name`.
    pub fn expect_output(&mut self, line: &Line, name: Name) {
        self.nested = Some(Nested::new(line, name, Expect::Output));
    }

    /// The line has a credential's name with no value, so it may be the header of a table.
    pub fn table_header(&mut self, line: &mut Line, progress: &mut Progress) {
        if !std::mem::replace(&mut progress.tried_table, true) && self.table.is_none() {
            self.table = Table::open(line.text).or_else(|| Table::open_statement(line));
        }
    }

    /// Returns whether the run is the body of an armoured block, and so is dealt with.
    pub fn long_run(&mut self, line: &mut Line, run: &Range<usize>) -> bool {
        if self.armour.as_ref().is_some_and(Armour::has_just_read_body)
            && run.len() >= 40
            && !line.text[run.clone()].contains(&b'_')
        {
            return true;
        }
        if self.body.is_none() {
            self.body = Body::open(line, run);
        }
        false
    }

    /// Looks at the `BEGIN` or `END` at `at`, in a line that is dealt with up to `from`. Returns how far it then is.
    pub fn armour_marker(&mut self, line: &mut Line, at: usize, from: usize) -> usize {
        let Some((is_private, end)) = key::marker(line.text, at) else { return at };
        let dashes = line.text.backward(at, |byte| byte == b'-');
        if line.text[at] == b'E' {
            if is_private {
                key::before_end_marker(line, from, dashes);
            }
            self.armour = None;
            return end;
        }
        self.armour = Some(Armour::new(is_private, line.text.before(dashes) == b'+'));
        if is_private { key::same_line(line, end) } else { end }
    }

    /// Returns whether the name at `span` opens a construct, and so is no credential's.
    pub fn keyword(&mut self, line: &Line, span: &Range<usize>) -> bool {
        static SEPARATORS: Class = Class::of("\"': ");
        let text = line.text;
        if text[span.clone()].starts_with(b"PuTTY-User-Key-File") {
            self.armour = Some(Armour::putty(text.before(span.start) == b'+'));
        } else if &text[span.clone()] == b"Secret" && text[..SEPARATORS.start(text, span.start)].ends_with(b"kind") {
            self.manifest.get_or_insert_with(|| Manifest::from_kind(line));
        } else {
            return false;
        }
        true
    }

    /// Looks at a name that ends in `value`, at `end`.
    pub fn value_field(&mut self, line: &Line, end: usize) {
        if line.hits.last().is_none_or(|hit| hit.span.start < line.start) {
            self.unnamed = Unnamed::open(line, end);
        }
    }

    /// Looks at a name that ends in `data`, at `end`.
    pub fn data_field(&mut self, line: &mut Line, end: usize, progress: &mut Progress) {
        let text = line.text;
        let name = &text[NAME.start(text, end)..end];
        let colon = end + usize::from(text.at(end) == b'"');
        if !matches!(name, b"data" | b"stringData" | b"-data") || text.at(colon) != b':' {
            return;
        }
        let value = BLANK.end(text, colon + 1);
        match text.rest(value) {
            [] | [b'{'] if name != b"stringData" && self.manifest.is_none() => {
                self.manifest = Some(Manifest::from_data(line))
            }
            [b'{', ..] => {
                let is_secret = || text.holds("\"kind\":\"Secret\"") || text.holds("\"kind\": \"Secret\"");
                if *progress.is_secret_manifest.get_or_insert_with(is_secret) {
                    manifest::same_line(line, value, name);
                }
            }
            _ => {}
        }
    }
}
