//! A value on the lines below its name.

use std::ops::Range;

use super::assignment::after_decoration;
use super::mark::{Form, Secret, Source};
use super::reader::{Line, Reader};
use super::site::Site;
use super::value;
use crate::knowledge::lexicon::{self, Role};
use crate::text::{BLANK, NAME, QUOTE, Text, characters, gutter, quote};

/// Blank lines and code fences between a prompt and its answer.
const MOST_BLANK_LINES: usize = 2;
/// A table that wraps its cells fits a terminal.
const LONGEST_ROW: usize = 1024;
/// A line of `.pgpass` is no single value.
const PASSWORD_FILE_COLONS: usize = 4;

/// Where the one value of `line` starts, if it holds nothing else from `start` on.
fn sole_value(line: Line, start: usize) -> Option<usize> {
    let (text, mut start) = (line.text, after_decoration(line.text, start));
    let first_end = NAME.end(text.up_to(start + 16), start);
    if text.at(first_end) == b' ' && lexicon::is(&text[start..first_end], Role::Scheme) {
        start = first_end + 1;
    }
    let string = quote::read(text, start);
    let end = string.as_ref().map_or_else(|| text.forward(start, |byte| byte > b' '), |string| string.end);
    let rest = text.rest(text.forward(end, |byte| b" \t,;)+\\".has(byte)));
    let is_pair = string.is_none()
        && (text.before(end) == b':'
            || line.bytes().iter().filter(|&&byte| byte == b':').count() == PASSWORD_FILE_COLONS
            || text[start..end].windows(2).any(|pair| pair[0] == b'=' && pair[1] != b'='));
    (matches!(rest, [] | [b'#', ..] | [b'/', b'/', ..]) && !is_pair).then_some(start)
}

/// Offers the values that are indented under the name: a block, a list, or one that has the next line to itself.
/// Returns whether there is any such line.
pub(super) fn nested<'a>(reader: &mut Reader<'a>, site: &Site<'a>, form: Form) -> bool {
    let (mut line, mut is_any) = (site.line, false);
    let is_in_quotes = form == Form::Data && QUOTE.has(line.text.before(line.end()));
    while let Some(next) = reader.below(line) {
        let is_last = is_in_quotes && next.text.ends_with(&site.line.text[site.line.end() - 3..]);
        let next = Line { text: &next.text[..next.end() - if is_last { 3 } else { 0 }], ..next };
        let [own, theirs] = gutter::contents(site.line.bytes(), next.bytes());
        let Some(start) =
            sole_value(next, next.start + theirs.start).filter(|_| theirs.indent > own.indent || is_in_quotes)
        else {
            break;
        };
        let is_string = quote::read(next.text, start).is_some();
        let form =
            if theirs.is_list_item || !is_string && form == Form::Quoted { form.max(Form::Adjacent) } else { form };
        let is_hidden =
            value::string_or_word(reader, &Site::new(site.label, next, start..start), start, form).is_hidden;
        (line, is_any) = (next, true);
        if is_last || !is_hidden && next.start > site.line.end() + 256 {
            break;
        }
    }
    is_any
}

/// Offers the next line that is not blank, if it holds just one value: the answer to a prompt, or a command's output.
pub(super) fn following<'a>(reader: &mut Reader<'a>, site: &Site<'a>, form: Form) {
    let mut line = site.line;
    for _ in 0..=MOST_BLANK_LINES {
        let Some(next) = reader.below(line) else { return };
        let start = BLANK.end(next.text, next.start + gutter::contents(site.line.bytes(), next.bytes())[1].start);
        if start < next.end() && !is_fence(&next.text[start..]) {
            if let Some(start) = sole_value(next, start).filter(|&start| next.text.at(start) != b'-') {
                value::string_or_word(reader, &Site::new(site.label, next, start..start), start, form);
            }
            return;
        }
        line = next;
    }
}

pub(super) fn is_fence(content: &[u8]) -> bool {
    content.strip_prefix(b"```").is_some_and(|language| NAME.has_all(language))
}

/// Offers the strings in the lines below, which the line of `site` is continued with.
pub(super) fn continued<'a>(reader: &mut Reader<'a>, site: &Site<'a>) {
    let mut line = site.line;
    while line.bytes().trim_ascii_end().last().is_some_and(|last| b"\\+.".has(*last))
        && let Some(next) = reader.below(line)
        && let start = next.content()
        && value::quoted(reader, &Site::new(site.label, next, start..start), start, Form::Adjacent)
            .is_some_and(|read| read.is_hidden)
    {
        line = next;
    }
}

/// Hides the rest of the secret at `cell`, which a table has wrapped into the same column of the rows below.
pub(super) fn wrapped_cell<'a>(reader: &mut Reader<'a>, site: &Site<'a>, cell: Range<usize>) {
    if site.line.bytes().len() > LONGEST_ROW {
        return;
    }
    let column = characters(&site.line.text[site.line.start..cell.start]);
    let (mut line, mut piece) = (site.line, cell.clone());
    // Only a piece that fills its cell goes on.
    while piece.len() == cell.len()
        && line.text.at(piece.end + 1) != b' '
        && let Some(next) = reader.below(line)
        && let start = next.text.forward(next.start, |byte| !byte.is_ascii_graphic() || byte == b'|')
        && start < next.end()
        && characters(&next.text[next.start..start]) == column
    {
        (line, piece) = (next, start..next.text.forward(start, |byte| byte.is_ascii_graphic()));
        let name = site.label.name;
        let secret = Secret { continues: true, ..Secret::new(name.kind, name.rule, Source::Guess) };
        reader.hide(piece.clone(), secret.named(site.label.text));
    }
}
