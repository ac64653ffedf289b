//! Tries each way in which a value can belong to a name.

use super::assignment::{self, Operator, Outcome};
use super::mark::Form;
use super::reader::{Label, Reader};
use super::site::Site;
use super::{below, expression, markup, prose, record};
use crate::knowledge::lexicon::Sense;
use crate::text::{BASE64_URL, BLANK, QUOTE, Text};

/// A quoted label has at most this many bytes after its credential's name.
const LONGEST_LABEL: usize = 32;

/// Offers what belongs to the name at `site`. Returns false if it has no value of its own, and so may head a column.
pub(super) fn read<'a>(reader: &mut Reader<'a>, site: &Site<'a>) -> bool {
    let text = site.line.text;
    let is_user = text[..site.span.start].ends_with(b"://");
    if is_user || is_gutter(site) {
        return true;
    }
    if let Some(is_hidden) = markup::element(reader, site) {
        return is_hidden || site.span.end + 1 < text.len() || record::fields(reader, site, text.len(), b"", true);
    }
    let after = assignment::after_name(site);
    if let Some(operator) = assignment::operator(site, after).or_else(|| after_long_label(site)) {
        assigned(reader, site, operator);
        return true;
    }
    if matches!(text.rest(after), [b'(', ..] | [b'{', b'"', ..]) && after == site.span.end {
        expression::call(reader, site, after);
        prose::in_brackets(reader, site, after);
        return true;
    }
    let hidden = record::naming_field(site).and_then(|field| record::read(reader, site, field));
    hidden == Some(record::Hidden::InLine) || without_operator(reader, site, after) || hidden.is_some()
}

/// Offers what stands near the name, which ends at `after`. Returns whether that is its value.
fn without_operator<'a>(reader: &mut Reader<'a>, site: &Site<'a>, after: usize) -> bool {
    let text = site.line.text;
    prose::in_front(reader, site);
    if site.line.bytes().starts_with(b"$ ")
        && site.label.name.sense <= Sense::Token
        && site.label.name.kind != "credential"
    {
        below::following(reader, site, Form::Distant);
    }
    let next = BLANK.end(text, after);
    // The name may be an option of the call: `role('textbox', { name: 'Password' }).fill(…)`.
    if site.is_quoted() && text.rest(next).starts_with(b"}).") {
        expression::later(reader, site, next + 1);
        return true;
    }
    if (site.is_quoted() || site.lead == b':')
        && matches!(text.at(next), b',' | b')')
        && text.before(site.span.start.wrapping_sub(1)) == b'('
    {
        expression::later(reader, site, next);
    } else if text.rest(next).starts_with(b").") && site.label.name.sense <= Sense::Secret {
        expression::assigned(reader, site, next + 1, Form::Distant);
    }
    match text.at(next) {
        b'<' if markup::is_tag(text, next) => return markup::next_text(reader, site, next),
        b'/' if next == after && site.lead == b'/' && site.label.name.kind == "token" => {
            let label = Label { name: site.label.name.no_stronger_than(Sense::Ambiguous), ..site.label };
            reader.offer(label, next + 1..BASE64_URL.end(text, next + 1), Form::Distant);
        }
        b',' => prose::next_item(reader, site, next),
        0 | b'\\' if next + 1 >= text.len() && (site.is_flag() || site.is_quoted() && site.lead == b'"') => {
            below::following(reader, site, if site.is_flag() { Form::Bare } else { Form::Distant });
        }
        _ if next == after && text.at(next).is_ascii() && site.label.text.is_ascii() => {}
        // The end of a path heads no sentence.
        _ if text.before(site.span.start) == b'/'
            && !site.label.name.is_all_caps
            && !site.label.text.contains(&b' ') => {}
        _ if prose::directive(reader, site, after) => return true,
        // In a sentence, this one is a verb.
        _ if site.label.name.rule == "pass" && site.label.name.sense > Sense::Password => {}
        _ if site.label.name.sense < Sense::Generic => prose::sentence(reader, site, after),
        _ => {}
    }
    false
}

fn assigned<'a>(reader: &mut Reader<'a>, site: &Site<'a>, operator: Operator) {
    match assignment::right_side(reader, site, operator) {
        Outcome::Record(from) => _ = record::fields(reader, site, from, b"", true),
        Outcome::Records(from) => record::list(reader, site, from),
        Outcome::Open(form) if below::nested(reader, site, form.max(operator.surest)) => {}
        Outcome::Open(_) if operator.is_colon => {
            let is_key = site.is_quoted() || site.span.start <= site.line.content();
            if !(is_key && record::fields(reader, site, site.line.end(), b"", true)) {
                below::following(reader, site, Form::Distant);
            }
        }
        Outcome::Open(_) if site.line.text.before(operator.end) == b'>' => {
            below::following(reader, site, Form::Adjacent)
        }
        Outcome::Open(_) | Outcome::Hidden | Outcome::Kept => {}
    }
}

/// `src/auth:` in front of a line that grep found.
fn is_gutter(site: &Site) -> bool {
    let text = site.line.text;
    let is_path =
        text.before(site.span.start) == b'/' && text.at(site.span.end) == b':' && text.at(site.span.end + 1) != b' ';
    is_path && site.span.end < site.line.content() && !site.line.before(site.span.start, 200).contains(&b':')
}

/// The operator after a quoted label that goes on past the name, as in `"Password for the database": …`.
fn after_long_label(site: &Site) -> Option<Operator> {
    let text = site.line.text.up_to(site.span.end + LONGEST_LABEL);
    let close = text.forward(site.span.end, |byte| {
        byte == b' ' || byte.is_ascii_alphabetic() || b"()".has(byte) || !byte.is_ascii()
    });
    if !QUOTE.has(text.at(close)) || text[close] != site.open.quote || close == site.span.end {
        return None;
    }
    let whole = Site { span: site.span.start..close, ..site.clone() };
    assignment::operator(&whole, assignment::after_name(&whole))
        .map(|operator| Operator { surest: Form::Adjacent, ..operator })
}
