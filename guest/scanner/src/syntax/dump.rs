//! Hex dumps, as `xxd`, `hexdump`, `od` and tracers print them.

use super::mark::{Cell, MarkKind};
use super::reader::{Line, Reader};
use crate::text::{HEX, Text};

/// The first row must have this many bytes for the text to count as a dump.
const FEWEST_BYTES: usize = 8;
const MOST_BYTES: usize = 64;

/// Whether the zeros at `at` could be in a row's offset. If so, returns where that ends.
#[inline]
pub(super) fn offset_end(text: &[u8], at: usize) -> Option<usize> {
    let end = HEX.end(text.up_to(at + 17), at);
    let first =
        text.up_to(end + 5).forward(end + usize::from(text.at(end) == b':'), |byte| matches!(byte, b' ' | b'\t'));
    (first > end && text.before(first) != b':' && text.at(first) > b' ' && text.rest(first).up_to(9).contains(&b' '))
        .then_some(end)
}

/// Marks the dump whose first row has an offset that ends at `offset_end`. Returns where the dump ends.
pub(super) fn read<'a>(reader: &mut Reader<'a>, first: Line<'a>, offset_end: usize) -> Option<usize> {
    let (start, column) = (first.start, offset_end - first.start);
    let (mut cells, mut line) = (Vec::new(), first);
    if column > crate::text::gutter::LONGEST || row(first, offset_end, &mut cells) < FEWEST_BYTES {
        return None;
    }
    while let Some(next) = reader.below_holding_back(line, start)
        && HEX.has(next.text.before(next.start + column))
        && row(next, next.start + column, &mut cells) > 0
    {
        line = next;
    }
    for cell in &mut cells {
        (cell.number, cell.character) =
            (cell.number.start - start..cell.number.end - start, cell.character.map(|at| at - start));
    }
    reader.mark(start..line.end(), MarkKind::Dump(cells));
    Some(line.end())
}

/// Adds the bytes of one row, and returns how many there are.
fn row(line: Line, offset_end: usize, cells: &mut Vec<Cell>) -> usize {
    let (text, first) = (line.text, cells.len());
    let has_colon = text.at(offset_end) == b':';
    let mut at = offset_end + usize::from(has_colon);
    if text.rest(at).starts_with(b"  ") && text.at(at + 2) == b' ' && text.at(at + 4) <= b' '
        || matches!(text.rest(at), [b' ', b' ', b'\\', ..])
    {
        characters(text, at, cells);
        return cells.len() - first;
    }
    let mut width = 0;
    while cells.len() - first < MOST_BYTES {
        let start = text.forward(at, |byte| matches!(byte, b' ' | b'\t'));
        let end = HEX.end(text, start);
        let (length, count) = (end - start, cells.len() - first);
        // Two blanks may set off a half of the row, or else the text.
        let is_text = count > 0
            && (start > at + 2
                || start > at + 1 && (width > 2 || count != 8)
                || text.len() - start <= count && count >= 16);
        if start == at || is_text || !matches!(length, 2 | 4 | 8) || text.at(end) > b' ' || count > 0 && length > width
        {
            break;
        }
        let digits = |at: usize| {
            u8::from_str_radix(str::from_utf8(&text[at..at + 2]).unwrap_or_default(), 16).unwrap_or_default()
        };
        cells.extend((start..end).step_by(2).map(|at| Cell { byte: digits(at), number: at..at + 2, character: None }));
        // `hexdump` and `od` print words with the low byte last.
        if !has_colon {
            let count = cells.len();
            cells[count - length / 2..].reverse();
        }
        (at, width) = (end, width.max(length));
    }
    let row = &mut cells[first..];
    let shows = |start: &usize| {
        row.iter().zip(*start..).all(|(cell, at)| !cell.byte.is_ascii_graphic() || text.at(at) == cell.byte)
    };
    if let Some(start) =
        (at + 1..text.len().min(at + 4 * MOST_BYTES)).find(shows).filter(|start| start + row.len() <= text.len() + 1)
    {
        row.iter_mut().zip(start..text.len()).for_each(|(cell, at)| cell.character = Some(at));
    }
    row.len()
}

/// `od -c` gives each byte four columns.
fn characters(text: &[u8], from: usize, cells: &mut Vec<Cell>) {
    for (index, columns) in text[from..].as_chunks().0.iter().enumerate().take(MOST_BYTES) {
        let end = from + 4 * (index + 1);
        let (byte, length) = match *columns {
            [b' ', b' ', b' ', byte] => (byte, 1),
            [b' ', b' ', b'\\', _] => (b'\n', 2),
            [b' ', b'0'..=b'3', b'0'..=b'7', b'0'..=b'7'] => (b'?', 3),
            _ => return,
        };
        cells.push(Cell { byte, number: end - length..end, character: None });
    }
}
