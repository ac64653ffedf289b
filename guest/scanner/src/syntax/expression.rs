//! The string literals of an expression or a call.

use super::mark::Form;
use super::reader::{Label, Reader};
use super::site::{Site, last_word};
use super::value;
use crate::knowledge::lexicon::{self, Role, Sense};
use crate::knowledge::name::Name;
use crate::text::{BLANK, IDENTIFIER, QUOTE, Text, name_before, quote, words};

/// An expression is read for this many bytes in each of this many lines.
const LONGEST: usize = 240;
const MOST_LINES: usize = 5;

/// A literal, and where it stands in its expression.
struct Literal<'a> {
    site: Site<'a>,
    at: usize,
    /// The innermost call around it, how many arguments come before it there, and whether any is a literal.
    callee: &'a [u8],
    index: usize,
    follows_literal: bool,
    depth: usize,
}

impl Literal<'_> {
    /// Whether it is used when the rest is missing.
    fn is_fallback(&self) -> bool {
        let text = self.site.line.text;
        let end = text.backward(self.at, |byte| BLANK.has(byte));
        let word = last_word(&text[name_before(text, end - usize::from(text.before(end) == b'='))]);
        matches!(text[..end], [.., b'|', b'|'] | [.., b'?', b'?' | b':'] | [.., b')', b' ', b'{'])
            || word.is(Role::Fallback)
            || has_word(self.callee, Role::Fallback)
    }
}

/// Calls `visit` with each literal from `at`, which is within `depth` brackets, to the end of the expression, until it returns true.
fn literals<'a>(
    reader: &mut Reader<'a>,
    site: &Site<'a>,
    (mut at, mut depth): (usize, usize),
    mut visit: impl FnMut(&mut Reader<'a>, Literal<'a>) -> bool,
) -> bool {
    let (mut line, mut calls) = (site.line, [(&b""[..], 0, false); 8]);
    for _ in 0..MOST_LINES {
        let text = line.text.up_to(at + LONGEST);
        while at < text.len() {
            match text[at] {
                byte if byte == site.open.quote && !site.is_quoted() => return false,
                byte if QUOTE.has(byte) => {
                    let (callee, index, follows_literal) = calls[depth];
                    let site = Site { line, open: Default::default(), ..site.clone() };
                    if visit(reader, Literal { site, at, callee, index, follows_literal, depth }) {
                        return true;
                    }
                    calls[depth].2 = true;
                    at = quote::read(text, at).map_or(at + 1, |string| string.end) - 1;
                }
                b'(' | b'[' | b'{' if depth + 1 < calls.len() => {
                    depth += 1;
                    calls[depth] = (&text[name_before(text, at - usize::from(text.before(at) == b'!'))], 0, false);
                }
                b')' | b']' | b'}' | b',' | b';' if depth == 0 => return false,
                b')' | b']' | b'}' => depth -= 1,
                b',' => calls[depth].1 += 1,
                b'#' | b'/' if matches!(text.at(at + 1), b' ' | b'/') && BLANK.has(text.before(at)) => return false,
                _ => {}
            }
            at += 1;
        }
        let is_open = depth > 0 && at == line.end() && matches!(text.trim_ascii_end().last(), Some(b'(' | b','));
        let Some(next) = is_open.then(|| reader.below(line)).flatten() else { break };
        (line, at) = (next, next.content());
    }
    false
}

fn has_word(callee: &[u8], role: Role) -> bool {
    let member = callee.rsplit(|&byte| byte == b'.').next().unwrap_or_default();
    words(member).any(|word| lexicon::is(word, role))
}

/// Whether the callee stores its last argument, or falls back on it.
pub(super) fn takes_value(callee: &[u8]) -> bool {
    has_word(callee, Role::Setter) || has_word(callee, Role::Getter)
}

/// Offers the literals of the expression at `at`, which is assigned to the name. Returns whether one is hidden.
pub(super) fn assigned<'a>(reader: &mut Reader<'a>, site: &Site<'a>, at: usize, surest: Form) -> bool {
    literals(reader, site, (at, 0), |reader, literal| {
        let text = literal.site.line.text;
        let end = text.backward(literal.at, |byte| BLANK.has(byte));
        let is_default = literal.follows_literal && text.before(end) == b',' && has_word(literal.callee, Role::Getter);
        let is_wrapped =
            b"({".has(text.before(end)) && last_word(literal.callee).is(Role::Wrapper) && literal.depth == 1;
        let is_login = literal.follows_literal && literal.index == 1 && site.label.name.argument.is_some();
        let (name, form) = match site.label.name {
            name if literal.is_fallback() || is_default || is_wrapped => (name, Form::Quoted.max(surest)),
            name if is_login => (Name { sense: Sense::Password, ..name }, Form::Adjacent),
            name => (name.no_stronger_than(Sense::Token), Form::Distant),
        };
        offer(reader, &literal, name, form)
    })
}

/// Offers what is given later in a call chain whose argument is the name: `label("Password").fill("…")`.
pub(super) fn later<'a>(reader: &mut Reader<'a>, site: &Site<'a>, at: usize) {
    literals(reader, site, (at, 1), |reader, literal| {
        let is_set = literal.index == 0
            && literal.site.line.text.before(literal.at) == b'('
            && has_word(literal.callee, Role::Setter);
        (literal.is_fallback() || is_set)
            && offer(reader, &literal, site.label.name, if is_set { Form::Adjacent } else { Form::Quoted })
    });
}

/// Offers the arguments of the call whose parenthesis is at `at`.
pub(super) fn call<'a>(reader: &mut Reader<'a>, site: &Site<'a>, at: usize) {
    let (name, callee) = (site.label.name, site.label.text);
    let member = &callee[IDENTIFIER.start(callee, callee.len())..];
    let is_builder = member.len() < callee.len() && words(member).count() == 1;
    let is_setter = is_builder
        || site.line.text[at] == b'{'
        || words(member).next().is_some_and(|word| lexicon::is(word, Role::Setter));
    literals(reader, site, (at, 0), |reader, literal| {
        let is_whole_argument = matches!(
            literal.site.line.before(literal.at, 80).trim_ascii_end().last(),
            None | Some(b'(' | b'{' | b'[' | b',' | b'b')
        );
        match name.argument {
            _ if literal.depth == 0 => true,
            _ if literal.depth > 1 && !literal.callee.is_empty() || !is_whole_argument => false,
            Some(first) if literal.index >= first => {
                let form = if literal.follows_literal && literal.depth == 1 && first == 1 && name.kind == "password" {
                    Form::Quoted
                } else {
                    Form::Adjacent
                };
                offer(reader, &literal, Name { sense: Sense::Password, kind: "password", ..name }, form)
            }
            _ if name.kind == "secret-key" && name.sense >= Sense::Ambiguous && !is_setter => true,
            _ if is_setter && literal.index == 0 && name.argument.is_none() => {
                offer(reader, &literal, name, Form::Quoted)
            }
            _ => offer(
                reader,
                &literal,
                name,
                if name.sense == Sense::Password
                    || literal.index > 0 && name.sense == Sense::Ambiguous
                    || name.argument.is_some() && name.sense == Sense::Token
                {
                    Form::Adjacent
                } else {
                    Form::Distant
                },
            ),
        }
    });
}

fn offer(reader: &mut Reader, literal: &Literal, name: Name, form: Form) -> bool {
    let site = Site { label: Label { name, ..literal.site.label }, ..literal.site.clone() };
    value::quoted(reader, &site, literal.at, form).is_some_and(|read| read.is_hidden)
}
