//! Anything else stands for itself. The anchor is the literal by which a format is looked up, such as `ghp_` in
//! `ghp_{alnum 36}`. It starts a word, is a separator, or stands at a fixed offset in the token.

use std::ops::{Range, RangeInclusive};

use crate::text::{ALPHANUMERIC, ANY_BASE64, BASE64, BASE64_URL, Class, HEX, IDENTIFIER, NAME, Text};

static DIGIT: Class = Class::of("0123456789");
static LETTER: Class = Class::of("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
static LOWER: Class = Class::of("0123456789abcdefghijklmnopqrstuvwxyz");
static UPPER: Class = Class::of("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ");
static UUID: Class = Class::of("0123456789abcdefABCDEF-");
static AZURE: Class = Class::alphanumeric_and("-_.~");
static BANG: Class = Class::of("!");
static PADDING: Class = Class::of("=");

enum Part {
    Literal(&'static [u8]),
    Run(&'static Class, RangeInclusive<usize>),
    SecretStart,
}

pub(crate) struct Layout {
    before: Vec<Part>,
    pub anchor: &'static [u8],
    after: Vec<Part>,
}

impl Layout {
    /// Panics on a malformed layout. The table is constant and a test parses all of it.
    pub fn parse(layout: &'static str) -> Self {
        let (before, after) = layout.split_once('^').unwrap_or(("", layout));
        let (anchor, after) = after.split_at(after.find(['{', '!']).unwrap_or(after.len()));
        Self { before: parts(before), anchor: anchor.as_bytes(), after: parts(after) }
    }

    /// How far into the token the anchor stands, if no separator marks it.
    pub fn inner_offset(&self) -> Option<usize> {
        let is_unmarked = self.anchor.len() == 1 || BASE64.has(self.anchor.at(0)) || self.anchor.at(0) == b'_';
        match self.before.as_slice() {
            [Part::Run(_, lengths)] if is_unmarked && lengths.start() == lengths.end() => Some(*lengths.start()),
            _ => None,
        }
    }

    /// The least length of what follows the anchor.
    pub fn shortest(&self) -> usize {
        let length = |part: &Part| match part {
            Part::Literal(literal) => literal.len(),
            Part::Run(_, lengths) => *lengths.start(),
            Part::SecretStart => 0,
        };
        self.after.iter().map(length).sum()
    }

    /// Whether the token starts with its anchor.
    pub fn is_prefixed(&self) -> bool {
        self.before.is_empty()
    }

    #[inline]
    pub fn has_anchor_at(&self, text: &[u8], position: usize) -> bool {
        let last = self.anchor.len() - 1;
        text.at(position + last) == self.anchor[last] && text[position..].starts_with(self.anchor)
    }

    /// The secret of a token whose anchor is at `position`, or else how far the attempt read.
    pub fn match_at(&self, text: &[u8], position: usize) -> Result<Range<usize>, usize> {
        let mut start = self.match_before(text, position).ok_or(position)?;
        let mut end = position + self.anchor.len();
        for part in &self.after {
            match part {
                Part::Literal(literal) if text[end..].starts_with(literal) => end += literal.len(),
                Part::Literal(_) => return Err(end),
                Part::SecretStart => start = end,
                Part::Run(class, lengths) => {
                    let run_end = class.end(text.up_to(end.saturating_add(*lengths.end())), end);
                    if run_end - end < *lengths.start() {
                        return Err(run_end);
                    }
                    end = run_end;
                }
            }
        }
        // A full stop ends the sentence, not the token.
        if ALPHANUMERIC.has(text.at(end)) { Err(end) } else { Ok(start..text.backward(end, |byte| byte == b'.')) }
    }

    fn match_before(&self, text: &[u8], mut start: usize) -> Option<usize> {
        for part in self.before.iter().rev() {
            start -= match part {
                Part::Literal(literal) => text[..start].ends_with(literal).then_some(literal.len())?,
                Part::Run(class, lengths) => {
                    let length =
                        text[..start].iter().rev().take(*lengths.end()).take_while(|&&byte| class.has(byte)).count();
                    lengths.contains(&length).then_some(length)?
                }
                Part::SecretStart => 0,
            };
        }
        // A word may be glued to a token that starts with a number.
        let is_number = matches!(self.before.first(), Some(Part::Run(class, _)) if std::ptr::eq(*class, &DIGIT));
        (!if is_number { &DIGIT } else { &ALPHANUMERIC }.has(text.before(start))).then_some(start)
    }

    /// A token of this format, in which `pick` chooses each free character among those allowed.
    #[cfg(test)]
    pub fn example(&self, mut pick: impl FnMut(&[u8]) -> u8) -> String {
        let mut token = Vec::new();
        for part in self.before.iter().chain([&Part::Literal(self.anchor)]).chain(&self.after) {
            match part {
                Part::Literal(literal) => token.extend(*literal),
                Part::SecretStart => {}
                Part::Run(class, lengths) => {
                    let members: Vec<u8> = (b'!'..=b'z').filter(|&byte| class.has(byte)).collect();
                    token.extend((0..*lengths.start()).map(|_| pick(&members)));
                }
            }
        }
        String::from_utf8(token).unwrap()
    }
}

fn parts(mut layout: &'static str) -> Vec<Part> {
    let mut parts = Vec::new();
    while !layout.is_empty() {
        let (part, rest) = if let Some(rest) = layout.strip_prefix('!') {
            (Part::SecretStart, rest)
        } else if let Some((field, rest)) = layout.strip_prefix('{').and_then(|field| field.split_once('}')) {
            (run(field).expect("a field is a class and a length"), rest)
        } else {
            let (literal, rest) = layout.split_at(layout.find(['{', '!']).unwrap_or(layout.len()));
            (Part::Literal(literal.as_bytes()), rest)
        };
        parts.push(part);
        layout = rest;
    }
    parts
}

fn run(field: &str) -> Option<Part> {
    let (class, lengths) = field.split_once(' ').unwrap_or((field, "0-2"));
    let class = match class {
        "alnum" => &ALPHANUMERIC,
        "digit" => &DIGIT,
        "letter" => &LETTER,
        "lower" => &LOWER,
        "upper" => &UPPER,
        "hex" => &HEX,
        "uuid" => &UUID,
        "word" => &IDENTIFIER,
        "url" => &BASE64_URL,
        "base64" => &BASE64,
        "any64" => &ANY_BASE64,
        "dotted" => &NAME,
        "azure" => &AZURE,
        "bang" => &BANG,
        "=" => &PADDING,
        _ => return None,
    };
    let lengths = match lengths.strip_suffix('+') {
        Some(least) => least.parse().ok()?..=usize::MAX,
        None => {
            let (least, most) = lengths.split_once('-').unwrap_or((lengths, lengths));
            least.parse().ok()?..=most.parse().ok()?
        }
    };
    Some(Part::Run(class, lengths))
}
