//! Kubernetes Secrets, whose values are secret whatever they are called.
//!
//! `kubectl` sorts fields, so `data` comes before the `kind` that says what it is. Those values are held back.

use std::ops::Range;

use crate::bytes::{BLANK, NAME, QUOTE, Text, Words, words};
use crate::detect::{Hit, Line, Source};
use crate::encoded::{self, ANY_BASE64};
use crate::inline::literal;
use crate::judge::name::Name;
use crate::judge::{self, Setting, shape};
use crate::multiline::{LOOK_AHEAD_BYTES, gutter};

const KIND: &str = "kubernetes-secret";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Section {
    Data,
    StringData,
    Other,
}

pub(super) struct Manifest {
    /// The indentation of the manifest's own fields.
    indent: usize,
    section: Section,
    is_secret: bool,
    pub undecided: Vec<Range<usize>>,
}

impl Manifest {
    pub fn from_kind(line: &Line) -> Self {
        Self { is_secret: true, section: Section::Other, ..Self::from_data(line) }
    }

    pub fn from_data(line: &Line) -> Self {
        Self {
            indent: gutter::content(line.text).indent,
            section: Section::Data,
            is_secret: false,
            undecided: Vec::new(),
        }
    }

    /// Returns whether the manifest goes on.
    pub fn read(&mut self, whole: &[u8], line: &mut Line) -> bool {
        let text = line.text;
        let content = gutter::content(text);
        let field = entry(text, content.start);
        let is_closing = matches!(text.rest(content.start), [] | [b'}' | b']', ..]) && content.indent >= self.indent;
        let has_room = self.undecided.first().is_none_or(|first| line.start - first.start < LOOK_AHEAD_BYTES);
        let goes_on = match field {
            _ if content.indent > self.indent && self.section == Section::Other => true,
            Some((name, value)) if content.indent > self.indent => self.value(line, name, value),
            Some((name, value)) if content.indent == self.indent && !content.is_list_item => {
                self.section = match &text[name] {
                    b"kind" => {
                        if &text[value] != b"Secret" {
                            return false;
                        }
                        self.is_secret = true;
                        line.hits.extend(self.undecided.drain(..).map(|span| Hit::secret(span, KIND, Source::Context)));
                        Section::Other
                    }
                    b"data" => Section::Data,
                    b"stringData" => Section::StringData,
                    _ => Section::Other,
                };
                self.is_secret || text.holds("immutable")
            }
            _ => is_closing || self.is_secret && content.indent > self.indent,
        };
        if !(goes_on && has_room) {
            self.close(whole, line.hits);
        }
        goes_on
    }

    fn value(&mut self, line: &mut Line, name: Range<usize>, value: Range<usize>) -> bool {
        let (name, bytes) = (&line.text[name], &line.text[value.clone()]);
        if !self.is_secret && !is_base64(bytes) {
            return false;
        }
        if is_worth_hiding(name, bytes, self.section) {
            if self.is_secret {
                line.report(value, KIND, Source::Context);
            } else {
                self.undecided.push(line.absolute(value));
            }
        }
        true
    }

    /// The kind never came, so only values that decode to something like a password are hidden.
    pub fn close(&mut self, whole: &[u8], hits: &mut Vec<Hit>) {
        let passwords = self.undecided.drain(..).filter(|span| encodes_password(&whole[span.clone()]));
        hits.extend(passwords.map(|span| Hit::secret(span, KIND, Source::Context)));
    }
}

/// The entries of a `data` object at `from` in a Secret that is written on one line.
pub(super) fn same_line(line: &mut Line, from: usize, section_name: &[u8]) {
    let text = line.text;
    let section = if section_name == b"data" { Section::Data } else { Section::StringData };
    let mut at = from;
    while let Some((name, value)) = entry(text, BLANK.end(text, at + 1)) {
        at = value.end + 1;
        if is_worth_hiding(&text[name], &text[value.clone()], section) {
            line.report(value, KIND, Source::Context);
        }
        if text.at(at) != b',' {
            return;
        }
    }
}

/// `name: value`, with or without quotes.
pub(super) fn entry(text: &[u8], start: usize) -> Option<(Range<usize>, Range<usize>)> {
    let quotes = usize::from(QUOTE.has(text.at(start)));
    let name = start + quotes..NAME.end(text, start + quotes);
    let colon = name.end + quotes;
    (!name.is_empty() && text.at(colon) == b':').then(|| (name, literal::any(text, BLANK.end(text, colon + 1)).0))
}

fn is_base64(value: &[u8]) -> bool {
    value.len().is_multiple_of(4) && value.rest(ANY_BASE64.end(value, 0)).iter().all(|&byte| byte == b'=')
}

fn is_worth_hiding(name: &[u8], value: &[u8], section: Section) -> bool {
    static PLAIN: Words<64> = Words::new(
        "user username login host hostname port database db dbname name namespace region type crt cert pub email",
    );
    let is_plain = words(name).last().is_some_and(|word| PLAIN.has(word));
    match section {
        Section::Data if is_plain => encoded::decode_text(value).is_some_and(|text| is_random_password(&text)),
        Section::Data => value.len() >= 8 && is_base64(value) && !judge::is_stand_in(value.up_to(256)),
        _ if is_plain => is_random_password(value),
        _ => judge::is_secret(value, Name::PASSWORD, Setting::Loose),
    }
}

fn encodes_password(value: &[u8]) -> bool {
    encoded::decode_text(value).is_some_and(|text| judge::is_secret(text.trim_ascii(), Name::PASSWORD, Setting::Loose))
}

/// What no host, user or database is called.
fn is_random_password(value: &[u8]) -> bool {
    shape::is_jumbled(value) && judge::is_secret(value, Name::PASSWORD, Setting::Loose)
}
