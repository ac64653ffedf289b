//! The gutter is what tools put in front of each line: line numbers, file names, times, and the marks of diffs and
//! comments. In `src/a.py:12:    x = 1`, it is `src/a.py:12:`.

use super::{Class, Text};

/// No gutter is longer than this.
pub(crate) const LONGEST: usize = 200;

/// Where a line's own text starts.
#[derive(Clone, Copy)]
pub(crate) struct Content {
    pub start: usize,
    /// The columns between the gutter and `start`. A list's dash counts as indentation.
    pub indent: usize,
    pub is_list_item: bool,
}

pub(crate) fn content(line: &[u8]) -> Content {
    let head = line.up_to(LONGEST);
    let mut end = 0;
    for _ in 0..6 {
        let Some(length) = layer(&head[end..]).or_else(|| log_field(&head[end..], end > 0)) else { break };
        end += length;
    }
    after_gutter(line, end)
}

/// The contents of two neighbouring lines. A prefix that they share, digits aside, is a gutter whatever wrote it.
pub(crate) fn contents(first: &[u8], second: &[u8]) -> [Content; 2] {
    let is_alike = |(a, b): &(&u8, &u8)| a == b || a.is_ascii_digit() && b.is_ascii_digit();
    let shared = first.iter().zip(second).take(LONGEST).take_while(is_alike).count();
    let last_blank = first.backward(shared, |byte| !matches!(byte, b' ' | b'\t'));
    let end = first[..last_blank].trim_ascii_end().len() + 1;
    let own = [first, second].map(content);
    if end > own[0].start + 1 && end <= last_blank { [first, second].map(|line| after_gutter(line, end)) } else { own }
}

fn after_gutter(line: &[u8], end: usize) -> Content {
    let start = indentation_end(line, end);
    Content { start, indent: start - end, is_list_item: line[end..start].ends_with(b"- ") }
}

/// Skips blanks, and the marks of diffs, lists, quotations and comments.
fn indentation_end(line: &[u8], from: usize) -> usize {
    let mut at = from;
    loop {
        at += match line.rest(at) {
            [b' ' | b'\t', ..] | [b'-' | b'+' | b'>' | b'<' | b'#' | b'*' | b'|' | b'~', b' ' | b'\t', ..] => 1,
            [b'+' | b'-' | b'>'] => 1,
            [b'+' | b'-', next, ..] if at == from && (*next != b'-' || line.at(at + 2) == b' ') => 1,
            [b'/', b'/', b' ', ..] => 2,
            [0xe2, 0x94, 0x82, ..] | [0xef, 0xbb, 0xbf, ..] => 3,
            _ => return at,
        };
    }
}

/// The length of one tool's gutter at the start of `line`.
fn layer(line: &[u8]) -> Option<usize> {
    static TIME: Class = Class::of("0123456789-:.,/+TZ");
    let first = line.forward(0, |byte| matches!(byte, b' ' | b'+' | b'-' | b'>' | b'#'));
    let digits_end = line.forward(first, |byte| byte.is_ascii_digit());
    let field_end = line.forward(first, |byte| byte > b' ');
    let field = &line[first..field_end];
    if digits_end > first {
        let padded = line.forward(digits_end, |byte| byte == b' ');
        match line.rest(padded) {
            _ if (field.len() >= 8 || line.at(digits_end) == b'.' && field.len() > 3)
                && TIME.has_all(field)
                && field_end < line.len() =>
            {
                return Some(field_end + 1);
            }
            [0xe2, 0x94 | 0x86, 0x82 | 0x92, ..] => return Some(padded + 3),
            [b'|', ..] | [b')', b' ', b'"', ..] => return Some(padded + 1),
            _ if matches!(line.at(digits_end), b'\t' | b':' | b'-' | b' ') && digits_end - first < 8 => {
                return Some(digits_end + 1);
            }
            _ => {}
        }
    }
    let after_field = line.rest(line.forward(field_end, |byte| byte == b' '));
    match (field, after_field) {
        ([], _) => None,
        // Docker Compose and git blame.
        ([.., last], [b'|', b' ', ..] | [b'|']) if *last != b':' && first == 0 => {
            Some((line.len() - after_field.len() + 2).min(line.len()))
        }
        (_, [b'(', ..]) if field.len() >= 7 && field[1..].iter().all(u8::is_ascii_hexdigit) => {
            line.position_of(") ").map(|at| at + 2)
        }
        ([b'[', ..], _) if first == 0 => line.position_of("] ").map(|at| at + 2),
        _ if first == 0 => file_name(field),
        _ => None,
    }
}

/// The words of a log's prefix: syslog's date, host and process, and a level after another layer.
fn log_field(line: &[u8], follows_layer: bool) -> Option<usize> {
    const LEVELS: [&str; 9] = ["trace", "debug", "info", "warn", "warning", "error", "stdout", "stderr", "f"];
    let end = line.forward(0, |byte| byte.is_ascii_alphabetic());
    if line.at(end) != b' ' {
        None
    } else if end == 3 && line.at(5).is_ascii_digit() && line.at(9) == b':' {
        line.position_of(": ").map(|at| at + 2)
    } else {
        (follows_layer && LEVELS.iter().any(|level| line[..end].eq_ignore_ascii_case(level.as_bytes())))
            .then_some(end + 1)
    }
}

/// grep's `path:12:`, `path-12-` and `dir/path:`
fn file_name(field: &[u8]) -> Option<usize> {
    static PATH: Class = Class::alphanumeric_and("_-./~@");
    let path_end = PATH.end(field, 0);
    let numbered = (1..=path_end).filter(|&at| matches!(field.at(at), b':' | b'-')).find_map(|at| {
        let end = field.forward(at + 1, |byte| byte.is_ascii_digit());
        (end > at + 1 && field.at(end) == field[at]).then_some(end + 1)
    });
    let is_path = field[..path_end].contains(&b'/')
        || field.starts_with(b".")
        || field[..path_end].contains(&b'.') && path_end + 1 < field.len();
    numbered.or((is_path && field.at(path_end) == b':').then_some(path_end + 1))
}

/// Whether two lines start alike, whatever their times and numbers.
pub(crate) fn are_alike(first: &[u8], second: &[u8]) -> bool {
    let is_compared = |byte: &&u8| !byte.is_ascii_digit() && **byte != b' ';
    first.up_to(LONGEST).iter().filter(is_compared).eq(second.up_to(LONGEST).iter().filter(is_compared))
}
