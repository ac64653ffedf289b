//! Literals in a program: among a call's arguments, or behind a type, a wrapper or a fallback.

use crate::bytes::{BLANK, NAME, QUOTE, Text, Words, words};
use crate::inline::site::Site;
use crate::inline::{literal, offer};
use crate::judge::name::{Name, Strength, mentions_credential};
use crate::judge::{Setting, shape};

/// How far a literal is looked for in an expression.
pub(super) const EXPRESSION_BYTES: usize = 160;

impl Site<'_, '_> {
    /// `define("NAME", "value")`, and a flag in a list of arguments.
    pub fn next_argument(&mut self, from: usize) {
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
        self.try_table();
    }

    /// `setPassword("value")`, `BasicAuth("user", "value")`
    pub fn called(&mut self, parenthesis: usize) {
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

    /// Finds literals behind a type, a wrapper, a list's bracket or a fallback: `: str = "…"`, `Some("…")`, `|| "…"`.
    pub fn expression(&mut self, from: usize) {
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
                b'{' if text[..at].ends_with(b"]string") => (is_wrapper, depth) = (true, depth + 1),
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
