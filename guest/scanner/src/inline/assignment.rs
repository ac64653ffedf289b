//! A credential's name followed by its value, in the syntax of any config format or programming language.

use std::ops::Range;

use crate::bytes::{BLANK, Class, NAME, QUOTE, Text, Words, words};
use crate::detect::{Line, Progress, Source};
use crate::inline::{literal, pair, sentence};
use crate::judge::name::{Name, Strength, mentions_credential};
use crate::judge::{self, Setting, shape};
use crate::multiline::{Followers, gutter};
use crate::placeholder;

/// How far a literal is looked for in an expression.
const EXPRESSION_BYTES: usize = 160;
/// No names are looked for inside a rejected value that is longer than this, except near its end.
const RESCANNED_BYTES: usize = 96;

/// Reports `value` if it is a secret under `name`.
pub(crate) fn offer(line: &mut Line, value: Range<usize>, name: Name, setting: Setting) -> bool {
    let secret = literal::without_scheme(line.text, value.clone());
    // A scheme vouches for what follows it.
    let (name, setting) = match line.text.before(secret.start) {
        b' ' if secret != value => (Name::TOKEN, Setting::Quoted),
        _ => (name, setting),
    };
    let user_end = NAME.end(line.text.up_to(secret.end.min(secret.start + 64)), secret.start);
    if name.kind == "credential"
        && user_end < secret.end
        && is_login(&line.text[secret.clone()], user_end - secret.start)
    {
        // `user:password`
        return offer(line, user_end + 1..secret.end, Name::PASSWORD, Setting::Loose);
    }
    let text = &line.text[secret.clone()];
    let is_secret = judge::is_secret(text, name, setting) || (secret != value && super::is_basic_login(text));
    if is_secret {
        line.report(secret, name.kind, Source::Context);
    }
    is_secret
}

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
        }
        let at = BLANK.end(text, closed);
        let is_quoted = QUOTE.has(text.at(self.span.end));
        match text.rest(at) {
            [b'=' | b'!', b'=', b'=', ..] => self.compared(at + 3),
            [b'=' | b'!', b'=', ..] => self.compared(at + 2),
            [b':', b':', b' ', ..] if at == closed => self.assigned(at + 2, at),
            [b':', b':', ..] => {}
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

    /// `define("NAME", "value")`, and a flag in a list of arguments.
    fn next_argument(&mut self, from: usize) {
        let text = self.line.text;
        let start = BLANK.end(text, from);
        let start = start
            + ["default=", "<<"]
                .iter()
                .find(|lead| text.rest(start).starts_with(lead.as_bytes()))
                .map_or(0, |lead| lead.len());
        let opening = text.backward(self.span.start.saturating_sub(1), |byte| byte == b' ');
        let is_first_argument = text.before(opening) == b'(' && self.name.is_shouted && QUOTE.has(self.lead());
        match literal::quoted(text, start) {
            Some((value, _)) => {
                let is_sure = (is_first_argument || self.is_flag()) && text.at(value.start) != b'-';
                let is_first = matches!(text.before(opening), b'(' | b'[' | b'{');
                let is_pair = is_first && shape::is_random(&text[value.clone()]);
                if self.offer(value, if is_sure || is_pair { Setting::Quoted } else { Setting::Loose }) {
                    return;
                }
            }
            None if start == text.len() && (self.is_flag() || is_first_argument) => {
                return self.followers.expect_value(self.line, self.name);
            }
            None => {}
        }
        self.followers.table_header(self.line, self.progress);
    }

    /// `setPassword("value")`, `BasicAuth("user", "value")`
    fn called(&mut self, parenthesis: usize) {
        let method = self.written().rsplit(|&byte| byte == b'.').next().unwrap_or_default();
        if Name::classify(method, b"").is_some() && !is_reader(method) {
            self.expression(parenthesis);
        }
    }

    /// `connect(host, "user", "password")`: an argument in the password's place that also looks like one.
    pub fn login_arguments(&mut self, parenthesis: usize) {
        let text = self.line.text.up_to(parenthesis + 2 * EXPRESSION_BYTES);
        let mut at = parenthesis + 1;
        for index in 0..4 {
            let start = BLANK.end(text, at);
            let quoted = literal::quoted(text, start);
            at = quoted
                .as_ref()
                .map_or_else(|| text.forward(start, |byte| NAME.has(byte) || byte == b'$'), |(_, after)| *after);
            if let Some((value, _)) = quoted.filter(|_| index == 2 || index == 1 && text.at(at) == b')') {
                offer(self.line, value, Name::PASSWORD, Setting::Loose);
            }
            if text.at(at) != b',' {
                return;
            }
            at += 1;
        }
    }

    /// The value after the operator that spans `operator..from`.
    fn assigned(&mut self, from: usize, operator: usize) {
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
        let after = text.rest(value.end).up_to(64).trim_ascii_start();
        let ends_line = matches!(after, [] | [b'#', ..] | [b'\\', b'n' | b'r', ..]);
        let is_equals = text[operator] == b'=';
        let is_data = is_tight
            && is_equals
            && !matches!(after, [b',' | b')', ..])
            && (self.name.is_shouted
                || self.is_flag()
                || matches!(self.lead(), b'?' | b'&' | b';')
                || (self.written().contains(&b'.') && self.starts_line()));
        let setting = match () {
            // A file name in front of a line that grep found, or a part of an ARN.
            () if is_tight
                && !is_equals
                && matches!(self.lead(), b'/' | b':')
                && !self.name.is_qualified
                && text.before(self.span.start - 1) != b' ' =>
            {
                return;
            }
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
            () if ends_line && !(is_tight && !is_equals) => Setting::Bare,
            () if shape::is_random(&text[value.clone()]) => Setting::Bare,
            () => Setting::Loose,
        };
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
            self.progress.names = self.progress.names.max(value.end.saturating_sub(RESCANNED_BYTES));
            self.expression(start);
        }
    }

    /// Finds literals behind a type, a wrapper, a list's bracket or a fallback: `: str = "…"`, `Some("…")`, `|| "…"`.
    fn expression(&mut self, from: usize) {
        if self.name.strength > Strength::Token || from < self.progress.expressions {
            return;
        }
        let text = self.line.text;
        // `auth=("user", "password")`
        let login = if self.name.kind == "credential" { Name::PASSWORD } else { self.name };
        let (mut at, mut depth, mut literals) = (from, 0, 0);
        let (mut is_type, mut is_wrapper) = (true, true);
        while at < text.len().min(from + EXPRESSION_BYTES) {
            match text[at] {
                b'"' | b'\'' | b'`' if !text[..at].ends_with(b"&") => {
                    let Some((value, after)) = literal::quoted(text, at) else { break };
                    let lead = text.backward(at, |byte| byte == b' ');
                    let has_own_name = matches!(text.before(lead), b'=' | b':') && !text[..lead].ends_with(b"?:");
                    let is_fallback = depth == 0
                        && [&b"||"[..], b"??", b" or", b"?:"].iter().any(|operator| text[..lead].ends_with(operator));
                    let is_default = depth == 1
                        && literals == 1
                        && text.before(lead) == b','
                        && text.at(after) == b')'
                        && self.name.kind != "credential";
                    let is_whole = shape::has_digit(&text[value.clone()])
                        && (is_fallback || is_default && shape::is_random(&text[value.clone()]));
                    if (has_own_name && depth == 0 && is_type && text.before(lead) == b'=') || is_whole {
                        self.offer(value, Setting::Quoted);
                    } else if !has_own_name
                        && (if depth == 0 {
                            !text.before(lead).is_ascii_alphabetic() || is_fallback
                        } else {
                            is_wrapper || is_default
                        })
                        || text[..lead].ends_with(b"default=")
                    {
                        offer(self.line, value, if literals > 0 { login } else { self.name }, Setting::Loose);
                    }
                    (at, is_type, literals) = (after, false, literals + 1);
                    continue;
                }
                b'<' if text[at..].starts_with(b"<br") => break,
                b'(' | b'[' => {
                    is_wrapper = text[at] == b'[' && !NAME.has(text.before(at)) || is_wrapper_call(&text[..at]);
                    depth += 1;
                }
                b')' | b']' if depth > 0 => depth -= 1,
                b',' if depth > 0 => {}
                b')' | b']' | b',' | b';' | b'{' | b'}' | b'#' | b'\\' => break,
                // Another `name=value` of a log line, and not the end of a type.
                b'=' if text.before(at) != b' ' && depth == 0 => is_type = false,
                _ => {}
            }
            at += 1;
        }
        self.progress.expressions = at;
        if at == text.len() && depth > 0 && literals == 0 && is_wrapper && text.ends_with(b"(") {
            self.followers.expect_value(self.line, self.name);
        }
    }
}

/// Skips blanks, Markdown's emphasis, and a YAML anchor or type.
fn after_decoration(text: &[u8], from: usize) -> usize {
    let start = BLANK.end(text, from + if text.rest(from).starts_with(b"** ") { 2 } else { 0 });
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

/// Whether the function whose name ends `text` hands its argument on, and does not look something up by it.
fn is_wrapper_call(text: &[u8]) -> bool {
    static WRAPPERS: Words<64> = Words::new(
        "some ok from new of str string bytes byte encode decode hex fromhex unhexlify utf into text value default or else
         just literal field list array vec",
    );
    let near = text.len().saturating_sub(64);
    let callee = text[near..].rsplit(|&byte| !byte.is_ascii_alphanumeric() && byte != b'_').next().unwrap_or_default();
    words(callee).last().is_none_or(|word| WRAPPERS.has(word)) || mentions_credential(callee) && !is_reader(callee)
}

fn is_reader(function: &[u8]) -> bool {
    static READERS: Words<64> = Words::new(
        "get read load fetch find lookup retrieve has is delete remove revoke describe prompt ask parse expect require",
    );
    words(function).next().is_some_and(|word| READERS.has(word))
}

/// `user:password` or `user/password`, with the separator at `at`.
fn is_login(value: &[u8], at: usize) -> bool {
    let user = &value[..at];
    match value[at] {
        b':' => !shape::is_random(user),
        b'/' => at >= 4 && !shape::has_upper(user) && !value[at + 1..].contains(&b'/'),
        _ => false,
    }
}
