//! A value on the lines below its name.

use std::ops::Range;

use crate::bytes::{BLANK, NAME, QUOTE, Text, words};
use crate::detect::{Hit, Line, Source};
use crate::inline::offer;
use crate::inline::{literal, pair};
use crate::judge::name::{ABOUT, Name, Strength};
use crate::judge::{self, Setting, shape};
use crate::multiline::gutter;
use crate::multiline::manifest::entry;

/// How many lines in a row may pass without a value.
const PATIENCE: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Expect {
    /// A scalar, the items of a list, or a child such as `value:`.
    Below,
    /// A `value:` field in the same record as the name.
    Field,
    /// What a command prints: the value, or logins of the form `user:password`.
    Output,
    /// The lines of a YAML block scalar.
    Block,
}

pub(super) struct Nested {
    name: Name,
    expect: Expect,
    /// The start of the name's line.
    opening: Vec<u8>,
    idle_lines: usize,
    seen_lines: usize,
}

impl Nested {
    pub fn new(line: &Line, name: Name, expect: Expect) -> Self {
        let expect = if expect == Expect::Below && opens_scalar(line.text) { Expect::Block } else { expect };
        Self { name, expect, opening: line.text.up_to(gutter::LONGEST).to_vec(), idle_lines: 0, seen_lines: 0 }
    }

    /// Returns whether a value may still follow.
    pub fn read(&mut self, line: &mut Line) -> bool {
        let text = line.text.trim_ascii_end();
        let [opening, content] = gutter::contents(&self.opening, line.text);
        self.idle_lines += 1;
        if content.start >= text.len() {
            return self.idle_lines <= 2;
        }
        self.seen_lines += 1;
        let is_deeper = content.indent > opening.indent;
        let label_start = content.start + usize::from(QUOTE.has(text[content.start]) || text[content.start] == b'<');
        let label_start = after_namespace(text, label_start);
        let label = &text[label_start..NAME.end(text, label_start)];
        let is_other_record =
            content.indent < opening.indent || content.is_list_item && !is_deeper || text[content.start] == b'}';
        let may_hold_field = match self.expect {
            Expect::Field
                if is_other_record || label.eq_ignore_ascii_case(b"name") || label.eq_ignore_ascii_case(b"key") =>
            {
                return false;
            }
            Expect::Field => true,
            Expect::Below => is_deeper && self.name.strength < Strength::Faint,
            Expect::Block => false,
            Expect::Output => return self.output(line, content.start),
        };
        if may_hold_field && let Some((value, is_quoted)) = pair::value_field(text, label_start) {
            if opens_scalar(text) {
                *self = Self::new(line, self.name, Expect::Below);
                return true;
            }
            offer(line, value, self.name, if is_quoted { Setting::Quoted } else { Setting::Bare });
            return false;
        }
        if self.expect != Expect::Field
            && (is_deeper || self.seen_lines == 1 || self.idle_lines == 1 && content.is_list_item)
        {
            let after_label = label_start + label.len() + usize::from(QUOTE.has(text.at(label_start + label.len())));
            let operator = BLANK.end(text, after_label);
            let is_entry = !label.is_empty() && matches!(text.rest(operator), [b':' | b'=', b' ' | b'"', ..] | [b':'])
                || text.at(operator) == b'='
                    && !matches!(text.at(operator + 1), b'=' | 0)
                    && shape::is_wordy(label)
                    && label.len() > 3
                || text.at(operator) == b'=' && !shape::has_lower(label) && label.contains(&b'_');
            let found = if is_entry {
                is_deeper && self.entry(line, label, operator + 1)
            } else {
                self.scalar(line, content.start, is_deeper)
            };
            if found {
                self.idle_lines = 0;
            } else if !is_entry && !content.is_list_item && text.ends_with(b"(") {
                // What follows are the arguments of a call.
                return false;
            }
        }
        self.idle_lines < PATIENCE
            && (self.expect == Expect::Field || is_deeper || self.idle_lines == 0 && content.is_list_item)
    }

    fn output(&mut self, line: &mut Line, start: usize) -> bool {
        let text = line.text.trim_ascii_end();
        let (mut value, is_quoted) = literal::any(text, start);
        if is_quoted && let Some((password, _)) = literal::quoted(text, value.end + 2) {
            // PgBouncer's `"user" "password"`
            value = password;
        }
        let colon = text.backward(text.len(), |byte| byte != b':' && byte != b' ');
        let is_login = text.before(colon) == b':'
            && self.name.strength <= Strength::Secret
            && !text.holds("://")
            && !QUOTE.has_any(text);
        let is_lone = text.len() - value.end <= 1
            && !text[value.clone()].up_to(32).iter().any(|byte| matches!(byte, b'=' | b':'));
        let found = if is_lone {
            offer(line, value, self.name, Setting::Loose)
        } else {
            is_login && offer(line, colon..text.len(), self.name, Setting::Loose)
        };
        self.idle_lines = 0;
        found
    }

    /// Under `tokens:` each entry may be one, and under `jwt:` a plain `key` is.
    fn entry(&self, line: &mut Line, label: &[u8], from: usize) -> bool {
        let (value, _) = literal::any(line.text, BLANK.end(line.text, from));
        if label.eq_ignore_ascii_case(b"key") && self.name.strength < Strength::Faint {
            return offer(line, value, Name::of(Strength::Token, "secret-key"), Setting::Bare);
        }
        self.name.is_plural
            && !words(label).any(|word| ABOUT.has(word))
            && offer(line, value, self.name, Setting::Loose)
    }

    fn scalar(&self, line: &mut Line, start: usize, is_deeper: bool) -> bool {
        let text = line.text.trim_ascii_end();
        if self.expect == Expect::Block && is_deeper {
            return offer(
                line,
                start..text.len(),
                self.name,
                if self.seen_lines == 1 { Setting::Quoted } else { Setting::Loose },
            );
        }
        // PHP's `string(12) "…"`
        let start =
            if text[start..].starts_with(b"string(") { text.forward(start, |byte| byte != b'"') } else { start };
        let (value, is_quoted) = literal::any(text, start);
        let is_alone = text.len() - value.end <= 3;
        let is_random = shape::is_random(&text[value.clone()]);
        let is_first = self.seen_lines == 1 && is_deeper;
        let setting = match () {
            () if is_first && is_quoted && shape::has_digit(&text[value.clone()]) => Setting::Quoted,
            () if is_random && is_deeper && self.name.strength < Strength::Faint => Setting::Bare,
            () => Setting::Loose,
        };
        is_alone && offer(line, value, self.name, setting)
    }
}

fn opens_scalar(line: &[u8]) -> bool {
    let line = line.trim_ascii_end();
    let end = line.backward(line.len(), |byte| matches!(byte, b'-' | b'+' | b'2'));
    line[..end].ends_with(b" |") || line[..end].ends_with(b" >")
}

/// Skips the `android:` of `android:value="…"`.
fn after_namespace(text: &[u8], start: usize) -> usize {
    let colon = text.forward(start, |byte| byte.is_ascii_lowercase());
    let end = text.forward(colon + 1, |byte| byte.is_ascii_lowercase());
    if text.at(colon) == b':' && text.rest(end).starts_with(b"=\"") { colon + 1 } else { start }
}

/// A `value` that looks like a password and opens its record, so that the name may come after it.
pub(super) struct Unnamed {
    pub value: Vec<Range<usize>>,
    indent: usize,
    lines: usize,
}

impl Unnamed {
    pub fn open(line: &Line, label_end: usize) -> Option<Self> {
        let start = NAME.start(line.text, label_end);
        let (value, _) = pair::value_field(line.text.up_to(4096), start)?;
        let content = gutter::content(line.text);
        let is_alone = content.start + 1 >= start && line.text.len() - value.end <= 2;
        (is_alone && judge::is_secret(&line.text[value.clone()], Name::PASSWORD, Setting::Loose)).then(|| Self {
            value: vec![line.absolute(value)],
            indent: content.indent,
            lines: 0,
        })
    }

    /// Returns whether the name may still follow.
    pub fn read(&mut self, whole: &[u8], line: &mut Line) -> bool {
        let content = gutter::content(line.text);
        let Some((label, written)) = entry(line.text, content.start) else { return false };
        if content.indent != self.indent || content.is_list_item || line.text.len() > 4096 {
            return false;
        }
        self.lines += 1;
        if !pair::is_name_label(&line.text[label]) {
            return self.lines < 3;
        }
        if let Some(name) = Name::classify(&line.text[written], b"") {
            let secrets =
                self.value.drain(..).filter(|span| judge::is_secret(&whole[span.clone()], name, Setting::Quoted));
            line.hits.extend(secrets.map(|span| Hit::secret(span, name.kind, Source::Context)));
        }
        false
    }
}
