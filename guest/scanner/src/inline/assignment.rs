//! The value after `=` or `:`, in the syntax of any config format or programming language.

use crate::bytes::{BLANK, Class, NAME, QUOTE, Text};
use crate::inline::expression::EXPRESSION_BYTES;
use crate::inline::site::Site;
use crate::inline::{literal, offer, pair};
use crate::judge::name::{Name, Strength};
use crate::judge::{Setting, shape};
use crate::placeholder;

impl Site<'_, '_> {
    /// The value after the operator that spans `operator..from`.
    pub fn assigned(&mut self, from: usize, operator: usize) {
        let text = self.line.text;
        let start = self.own_element(after_decoration(text, from));
        if self.name.strength == Strength::Faint
            && text[self.span.start.saturating_sub(64)..self.span.start].holds("username")
        {
            self.name.strength = Strength::Weak;
        }
        let is_tight = operator == self.span.end && start == from;
        if self.name.kind == "secret" && self.written().ends_ignoring_case("cookie") && super::cookies(self.line, start)
        {
            self.progress.names = text.len();
        } else if opens_block(text.rest(start)) {
            if !(is_tight && text[operator] == b'=' && start == text.len()) {
                self.followers.expect_value(self.line, self.name);
            }
        } else if text.at(start) == b'{' && QUOTE.has(text.at(BLANK.end(text, start + 1))) {
            pair::members(self, start);
        } else if text.at(start) == b'{'
            && let Some((value, true)) = pair::value_field(text, BLANK.end(text, start + 1))
        {
            self.offer(value, Setting::Quoted);
        } else if let Some(end) = placeholder::end(text, start) {
            self.progress.names = end;
        } else if let Some((value, after)) = literal::quoted(text, start) {
            // The quote may close the string that the name is in: `"password=" + value + "&"`.
            let is_glue = matches!(text.at(value.start), b' ' | b'+' | b',' | b')' | b'.' | b';')
                && (text.at(after).is_ascii_alphanumeric()
                    || matches!(text.before(value.end), b' ' | b'+' | b'(' | b'.' | b','));
            let is_variable = is_tight && self.name.is_shouted && text[operator] == b'=';
            if !is_glue {
                self.offer(value, if is_variable { Setting::Data } else { Setting::Quoted });
            }
            // A planned change shows the old value and the new.
            if matches!(text.rest(after), [b' ', b'-' | b'=', b'>', b' ', ..])
                && let Some((new, _)) = literal::quoted(text, after + 4)
            {
                self.offer(new, Setting::Loose);
            }
        } else if QUOTE.has(text.at(start)) {
            // The line was cut short, or the string goes on in the next.
            self.offer(start + 1..literal::unquoted_end(text, start + 1, b' '), Setting::Loose);
        } else {
            self.unquoted(start, operator, is_tight);
        }
    }

    /// In `user, password = "a", "b"`, moves on to the value that goes with the name.
    fn own_element(&self, mut start: usize) -> usize {
        let text = self.line.text;
        let names = &text[..self.span.start];
        if names.ends_with(b", ")
            && names.len() < 80
            && names.iter().all(|&byte| NAME.has(byte) || b", \t".contains(&byte))
        {
            for _ in names.iter().filter(|&&byte| byte == b',') {
                match literal::quoted(text, start) {
                    Some((_, after)) if text.rest(after).starts_with(b", ") && QUOTE.has(text.at(after + 2)) => {
                        start = after + 2
                    }
                    _ => break,
                }
            }
        }
        start
    }

    fn unquoted(&mut self, start: usize, operator: usize, is_tight: bool) {
        let text = self.line.text;
        let is_equals = text[operator] == b'=';
        if is_tight
            && !is_equals
            && matches!(self.lead(), b'/' | b':')
            && !self.name.is_qualified
            && text.before(self.span.start - 1) != b' '
        {
            // A file name in front of a line that grep found, or a part of an ARN. What follows has names of its own.
            return;
        }
        let mut value = start..literal::unquoted_end(text, start, self.lead());
        let is_header = self.name.kind == "credential" && self.written().ends_ignoring_case("ization");
        let first_word = &text[value.clone()];
        if text.at(value.end) == b' '
            && (literal::is_scheme(first_word)
                || is_header && NAME.has_all(first_word) && !shape::is_random(first_word))
        {
            let (credential, _) = literal::any(text, value.end + 1);
            let is_field =
                text[credential.clone()].split(|&byte| byte == b'=').nth(1).is_some_and(|rest| !rest.is_empty())
                    || QUOTE.has(text.at(credential.end))
                        && text.before(credential.end) == b'='
                        && text.at(credential.end + 1).is_ascii_alphanumeric();
            if is_field {
                return;
            }
            value = if literal::is_scheme(first_word) && credential.start == value.end + 1 {
                start..credential.end
            } else {
                credential
            };
        }
        self.has_read(value.end);
        let after = text.rest(value.end).up_to(64).trim_ascii_start();
        let ends_line = matches!(after, [] | [b'#', ..] | [b'\\', b'n' | b'r', ..]);
        let is_data = is_tight
            && is_equals
            && !matches!(after, [b',' | b')', ..])
            && (self.name.is_shouted
                || self.is_flag()
                || matches!(self.lead(), b'?' | b'&' | b';')
                || (self.written().contains(&b'.') && self.starts_line()));
        let setting = match () {
            // A key in Redis.
            () if is_tight
                && !is_equals
                && !self.name.is_qualified
                && self.name.strength > Strength::Secret
                && (text[value.clone()].contains(&b':') || shape::is_hex(&text[value.clone()])) =>
            {
                return;
            }
            () if is_data => Setting::Data,
            () if ends_line && (is_equals || !is_tight) => Setting::Bare,
            () if shape::is_random(&text[value.clone()]) => Setting::Bare,
            () => Setting::Loose,
        };
        if is_tight && !is_equals && matches!(text[value.clone()], [b'[', .., b']']) {
            // How Go prints a list of one.
            value = value.start + 1..value.end - 1;
        }
        if let [b'{', inside @ .., b'}'] = &text[value.clone()]
            && self.lead() == b';'
            && shape::has_digit(inside)
        {
            // ODBC's quotes.
            value = value.start + 1..value.end - 1;
        }
        if self.name.strength == Strength::Faint && is_data && matches!(self.lead(), b'?' | b'&') {
            self.name.strength = Strength::Weak;
        }
        if self.name.strength <= Strength::Secret
            && !ends_line
            && text.len() - start < EXPRESSION_BYTES * 2
            && self.starts_line()
        {
            let phrase = text.trimmed(start..text.len());
            if text[phrase.clone()].contains(&b' ') && self.offer(phrase, Setting::Bare) {
                return;
            }
        }
        if self.name.kind == "credential" && text.rest(value.end).starts_with(b" / ") {
            offer(self.line, literal::any(text, value.end + 3).0, Name::PASSWORD, Setting::Loose);
        }
        if !self.offer(value.clone(), setting) {
            self.expression(start);
        }
    }
}

/// Skips blanks, a no-break space, Markdown's emphasis, and a YAML anchor or type.
fn after_decoration(text: &[u8], from: usize) -> usize {
    let is_skipped = matches!(text.rest(from), [b'*', b'*', b' ', ..] | [0xc2, 0xa0, ..]);
    let start = BLANK.end(text, from + if is_skipped { 2 } else { 0 });
    let end = match text.rest(start) {
        [b'!', b'!', ..] => NAME.end(text, start + 2),
        [b'&', ..] => NAME.end(text, start + 1),
        _ => start,
    };
    if end > start && text.at(end) == b' ' && !text[start..end].ends_with(b"str")
        || text.rest(start).starts_with(b"!!str ")
    {
        end + 1
    } else {
        start
    }
}

/// Whether nothing follows but the opening of a block, so that the value is on the lines below.
fn opens_block(rest: &[u8]) -> bool {
    static OPENERS: Class = Class::of("|>-+[{(\\ \t2");
    rest.len() < 8 && (OPENERS.has_all(rest) || rest == b"\"\"\"")
        || rest.len() < 16 && rest.starts_with(b"<<") && !rest.contains(&b' ')
}
