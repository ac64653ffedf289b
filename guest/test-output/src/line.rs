//! Reads one line of output.

use crate::Format;
use crate::pattern::matches;
use crate::rules::{ANCHORED, FROM_COLON, Rule, Signal};

const ESCAPE: u8 = 0x1b;

/// The line as a terminal would leave it: without escape sequences, text that a CR overwrote, or trailing blanks.
pub(crate) fn visible<'a>(line: &'a [u8], buffer: &'a mut Vec<u8>) -> &'a [u8] {
    let line = line.trim_ascii_end();
    if memchr::memchr2(ESCAPE, b'\r', line).is_none() {
        return line;
    }
    buffer.clear();
    anstream::adapter::strip_bytes(line).for_each(|piece| buffer.extend_from_slice(piece));
    buffer.trim_ascii_end().rsplit(|&byte| byte == b'\r').next().unwrap_or_default()
}

/// The first byte that each anchored rule needs, with `0` for any digit. It spares a line most of the rules.
static FIRST_BYTES: [u8; ANCHORED.len()] = {
    let mut bytes = [0; ANCHORED.len()];
    let mut index = 0;
    while index < bytes.len() {
        bytes[index] = match ANCHORED[index].0.as_bytes().trim_ascii_start()[0] {
            b'<' | b'0'..=b'9' => b'0',
            byte => byte,
        };
        index += 1;
    }
    bytes
};

/// The format that a visible line belongs to, and what it says.
pub(crate) fn read(line: &[u8]) -> Option<(Format, Signal)> {
    // pnpm pads its labels with thin spaces.
    let text = line.strip_prefix("\u{2009}".as_bytes()).unwrap_or(line).trim_ascii_start();
    let Some(&first) = text.first() else { return Some((Format::Unknown, Signal::Noise)) };
    let first = if first.is_ascii_digit() { b'0' } else { first };
    let mut candidates = memchr::memchr_iter(first, &FIRST_BYTES).filter_map(|index| ANCHORED.get(index));
    let anchored = candidates.find(|(pattern, ..)| match pattern.as_bytes() {
        [b' ', pattern @ ..] => matches(pattern, text),
        pattern => text.len() == line.len() && matches(pattern, text),
    });
    anchored.map(meaning).or_else(|| pytest_progress(line)).or_else(|| after_a_colon(line))
}

fn meaning(&(_, format, signal): &Rule) -> (Format, Signal) {
    (format, signal)
}

fn after_a_colon(line: &[u8]) -> Option<(Format, Signal)> {
    // Runners indent what a test logs.
    if line.first()?.is_ascii_whitespace() {
        return None;
    }
    memchr::memchr_iter(b':', line).find_map(|at| {
        let (before, rest) = line.split_at_checked(at)?;
        if before.ends_with(b".go") && matches(b":<n>:<n>: ", rest) {
            return Some((Format::GoTest, Signal::Diagnostic));
        }
        FROM_COLON.iter().find(|(pattern, ..)| matches(pattern.as_bytes(), rest)).map(meaning)
    })
}

/// A line such as `test_a.py ..F. [ 50%]` or `test_a.py::test_b PASSED [ 50%]`.
fn pytest_progress(line: &[u8]) -> Option<(Format, Signal)> {
    let before_percent = line.strip_suffix(b"%]")?;
    let results = before_percent.get(..memchr::memrchr(b'[', before_percent)?)?.trim_ascii_end();
    let failed = match results.rsplit(|&byte| byte == b' ').next()? {
        b"FAILED" | b"ERROR" => true,
        b"PASSED" | b"SKIPPED" | b"XFAIL" => false,
        marks @ [_, ..] if marks.iter().all(|mark| b".sxXFE".contains(mark)) => {
            marks.iter().any(|mark| b"FE".contains(mark))
        }
        _ => return None,
    };
    Some((Format::Pytest, if failed { Signal::Diagnostic } else { Signal::Progress }))
}
