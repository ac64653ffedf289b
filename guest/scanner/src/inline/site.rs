//! A credential's name, and the choice of where to look for its value.

use std::ops::Range;

use crate::bytes::{BLANK, Class, NAME, QUOTE, Text, Words};
use crate::detect::{Line, Progress};
use crate::inline::expression::EXPRESSION_BYTES;
use crate::inline::{literal, offer, pair, sentence};
use crate::judge::Setting;
use crate::judge::name::{Name, Strength};
use crate::multiline::{Followers, gutter};

/// A credential's name in a line.
pub(super) struct Site<'a, 'b> {
    pub line: &'a mut Line<'b>,
    pub span: Range<usize>,
    pub name: Name,
    pub progress: &'a mut Progress,
    pub followers: &'a mut Followers,
}

impl Site<'_, '_> {
    /// Looks for the value that belongs to the name.
    pub fn find_value(&mut self) {
        static CLOSERS: Class = Class::of("\"'`])}*");
        let text = self.line.text;
        if self.lead() == b'<' || (self.lead() == b':' && text.before(NAME.start(text, self.span.start - 1)) == b'<') {
            return pair::element(self);
        }
        let mut closed = CLOSERS.end(text.up_to(self.span.end + 4), self.span.end);
        if text.rest(closed).starts_with(b"[]") {
            closed += 2;
        } else if text.rest(closed).starts_with(b"%5D") {
            closed += 3;
        }
        // A test's verdict.
        let is_verdict = matches!(self.written(), b"PASS" | b"Pass") && text.at(closed) == b':';
        if is_verdict || pair::labelled(self, closed) {
            return;
        }
        // `Unseal Key 1:`, and the type in a router's `password 7 …`
        let number_end = text.up_to(closed + 3).forward(closed + 1, |byte| byte.is_ascii_digit());
        if text.at(closed) == b' ' && number_end > closed + 1 && matches!(text.at(number_end), b':' | b' ') {
            closed = number_end;
            if self.written() == b"secret" {
                self.name = Name::PASSWORD;
            }
        }
        let at = BLANK.end(text, closed);
        let is_quoted = QUOTE.has(text.at(self.span.end));
        match text.rest(at) {
            [b'=' | b'!', b'=', b'=', ..] => self.compared(at + 3),
            [b'=' | b'!', b'=', ..] => self.compared(at + 2),
            [b':', b':', b' ', ..] if at == closed => self.assigned(at + 2, at),
            [b':', b':', ..] => {}
            // PHP's `["name":"Class":private]=>`
            [b':', .., b']', b'=', b'>'] if is_quoted => self.followers.expect_value(self.line, self.name),
            [b':', b'-' | b'=', ..] | [b':', ..] if text[..self.span.start].ends_with(b"${") => {
                self.shell_default(at + 1)
            }
            [b':' | b'?' | b'+', b'=', ..] | [b'=' | b'-', b'>', ..] | [b'<', b'-', ..] => self.assigned(at + 2, at),
            [b'=' | b':', ..] => self.assigned(at + 1, at),
            [0xef, 0xbc, 0x9a, ..] => self.assigned(at + 3, at),
            [b'|', b'|', ..] | [b'?', b'?' | b':', ..] | [b'o', b'r', b' ', ..] => self.expression(at),
            [b',', next, ..] if is_quoted || *next == b' ' => self.next_argument(at + 1),
            [b','] if is_quoted => self.next_argument(at + 1),
            [b'{', ..] if text[at..].starts_with(b"{ get; set; } =") => self.assigned(at + 15, at + 14),
            [b'{', ..] => self.compared(at + 1),
            [b'.', ..] if is_quoted => self.typed_into(at + 1),
            [b'(', ..] if at == self.span.end => self.called(at),
            _ => sentence::after_name(self, closed),
        }
    }

    pub fn lead(&self) -> u8 {
        self.line.text.before(self.span.start)
    }

    pub fn written(&self) -> &[u8] {
        &self.line.text[self.span.clone()]
    }

    pub fn is_flag(&self) -> bool {
        self.written().starts_with(b"--") || (self.written().starts_with(b"-") && self.span.start > 0)
    }

    /// Whether only a gutter, indentation or a list's dash precedes the name.
    pub fn starts_line(&self) -> bool {
        self.span.start < gutter::LONGEST && gutter::content(self.line.text).start + 1 >= self.span.start
    }

    pub fn offer(&mut self, value: Range<usize>, setting: Setting) -> bool {
        let is_secret = offer(self.line, value.clone(), self.name, setting);
        if is_secret {
            self.progress.names = self.progress.names.max(value.end);
        }
        is_secret
    }

    /// Looks for no more names before `end`, except close to it, so that a long value is not read again for each.
    pub fn has_read(&mut self, end: usize) {
        const RESCANNED_BYTES: usize = 96;
        self.progress.names = self.progress.names.max(end.saturating_sub(RESCANNED_BYTES));
    }

    /// The name has no value here, so it may head a column.
    pub fn try_table(&mut self) {
        if self.name.strength < Strength::Faint {
            self.followers.table_header(self.line, self.progress);
        }
    }

    fn compared(&mut self, from: usize) {
        if let Some((value, _)) = literal::quoted(self.line.text, BLANK.end(self.line.text, from)) {
            self.offer(value, Setting::Loose);
        }
    }

    /// A browser test's `getByLabel("Password").fill("value")`
    fn typed_into(&mut self, from: usize) {
        static SETTERS: Words<16> = Words::new("fill type send_keys sendkeys value val setvalue");
        let text = self.line.text;
        let end = NAME.end(text, from);
        if SETTERS.has(&text[from..end]) {
            self.compared(text.up_to(end + 3).forward(end, |byte| matches!(byte, b'(' | b' ' | b'=')));
        }
    }

    /// `${NAME:-value}`
    fn shell_default(&mut self, from: usize) {
        let text = self.line.text.up_to(from + EXPRESSION_BYTES);
        let start = from + usize::from(matches!(text.at(from), b'-' | b'='));
        if text.at(from) != b'?' {
            let value = start..text.forward(start, |byte| byte != b'}');
            self.offer(literal::quoted(text, start).map_or(value, |(inside, _)| inside), Setting::Quoted);
        }
    }
}
