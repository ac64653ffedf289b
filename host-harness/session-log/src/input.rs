//! Bytes to UTF-8.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Chain, Cursor, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8, UTF_16BE};

const BUFFER_BYTES: usize = 1 << 16;
/// A shorter run without a zero byte is too likely to be a few Chinese characters.
const MIN_NARROW_BYTES: usize = 12;

/// Reads UTF-16 with a byte order mark as UTF-8, and anything else as it is. A mark is kept either way.
pub fn as_utf8<R: Read>(mut input: R) -> io::Result<Decoded<R>> {
    let mut start = Vec::new();
    input.by_ref().take(2).read_to_end(&mut start)?;
    let marked = Encoding::for_bom(&start).map(|(encoding, _)| encoding).filter(|&encoding| encoding != UTF_8);
    let input = BufReader::with_capacity(BUFFER_BYTES, Cursor::new(start).chain(input));
    Ok(Decoded { input, marked, piece: Cursor::default(), piece_encoding: None, held_back: Vec::new() })
}

/// Text as UTF-8. A file that PowerShell began is often continued by a program that writes UTF-8, which a decoder
/// would turn into Chinese. So in a file that is marked as UTF-16, each line is judged on its own.
pub struct Decoded<R> {
    input: BufReader<Chain<Cursor<Vec<u8>>, R>>,
    marked: Option<&'static Encoding>,
    piece: Cursor<Vec<u8>>,
    piece_encoding: Option<&'static Encoding>,
    /// Bytes that follow the piece and are not UTF-16.
    held_back: Vec<u8>,
}

impl<R: Read> Decoded<R> {
    /// The encoding that the mark names, if it is UTF-16.
    pub fn marked(&self) -> Option<&'static Encoding> {
        self.marked
    }

    /// The encoding that the bytes of the last `read` were converted from, if any.
    pub fn encoding(&self) -> Option<&'static Encoding> {
        self.piece_encoding
    }

    fn next_piece(&mut self, encoding: &'static Encoding) -> io::Result<()> {
        let mut wide = Vec::new();
        if self.held_back.is_empty() {
            let wide_bytes = self.read_line(encoding, &mut wide)?;
            self.held_back = wide.split_off(wide_bytes);
        }
        (self.piece_encoding, self.piece) = if wide.is_empty() {
            (None, Cursor::new(std::mem::take(&mut self.held_back)))
        } else {
            (Some(encoding), Cursor::new(encoding.decode_without_bom_handling(&wide).0.into_owned().into_bytes()))
        };
        Ok(())
    }

    /// Reads to the end of a line in either encoding, and returns how many of the bytes are UTF-16.
    fn read_line(&mut self, encoding: &Encoding, line: &mut Vec<u8>) -> io::Result<usize> {
        let is_big_endian = encoding == UTF_16BE;
        // Where the run began that may yet turn out not to be UTF-16.
        let mut run = 0;
        loop {
            let start = line.len();
            let read = self.input.by_ref().take(BUFFER_BYTES as u64).read_until(b'\n', line)?;
            let ends_in_newline = read > 0 && line.ends_with(b"\n");
            if ends_in_newline && !is_big_endian && self.input.fill_buf()?.first() == Some(&0) {
                self.input.consume(1);
                line.push(0);
            }
            if line.ends_with(if is_big_endian { b"\0\n" } else { b"\n\0" }) {
                // Out of step, it follows a few narrow bytes. The plugin reads UTF-16 without a mark for itself.
                return Ok(if line.len().is_multiple_of(2) { line.len() } else { 0 });
            }
            if let Some(zero) = memchr::memrchr(0, &line[start..]) {
                run = (start + zero + 1).next_multiple_of(2);
            }
            run = (run + wide_prefix(line.get(run..).unwrap_or_default())).next_multiple_of(2);
            let tail = line.get(run..).unwrap_or_default();
            if tail.len() >= MIN_NARROW_BYTES || read == 0 && tail.ends_with(b"\n") {
                return Ok(run);
            }
            let high_byte = line.len().checked_sub(1 + usize::from(is_big_endian)).map(|at| line[at]);
            let splits_character = !line.len().is_multiple_of(2) || matches!(high_byte, Some(0xD8..=0xDB));
            if read == 0 {
                return Ok(line.len() - line.len() % 2);
            } else if line.len() >= BUFFER_BYTES && !splits_character {
                return Ok(line.len());
            } else if line.len() >= 4 * BUFFER_BYTES {
                return Ok(0);
            }
        }
    }
}

/// How many bytes come before the rest is UTF-8, or a legacy encoding with the odd accented letter.
fn wide_prefix(bytes: &[u8]) -> usize {
    let is_control = |byte: &u8| byte.is_ascii_control() && !b"\t\r\n\x1b".contains(byte);
    let start = bytes.iter().rposition(is_control).map_or(0, |control| control + 1);
    let (mut invalid, mut valid_suffix) = (0, 0);
    for chunk in bytes[start..].utf8_chunks() {
        invalid += chunk.invalid().len();
        valid_suffix = if chunk.invalid().is_empty() { chunk.valid().len() } else { 0 };
    }
    if invalid * 16 <= bytes.len() - start { start } else { bytes.len() - valid_suffix }
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Some(encoding) = self.marked else { return self.input.read(buffer) };
        if self.piece.fill_buf()?.is_empty() {
            self.next_piece(encoding)?;
        }
        self.piece.read(buffer)
    }
}

/// Opens a regular file. A pipe could block for ever, and a device could have no end.
pub fn open_regular(path: &Path) -> io::Result<File> {
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    File::open(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_line_is_read_in_its_own_encoding() {
        let long = "🙂a".repeat(BUFFER_BYTES);
        for unit_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
            // Wide and narrow text take turns.
            for pieces in [
                &["\u{feff}a\r\n上海 上\n\n🙂 Привет, Москва и область\nend"][..],
                &["\u{feff}CITY=Zürich\r\n", "TOKEN=appended é\n", "wide again\n", "and narrow again"],
                &["\u{feff}no line end", "TOKEN=appended\n\nb=1\n"],
                &["\u{feff}a\n设置", "TOKEN=appended\n"],
                &["\u{feff}a\n", "b=1\n\nc=2\nTOKEN=appended\n"],
                &["\u{feff}", "TOKEN=appended\n", &long, &long],
            ] {
                let encode = |(at, text): (usize, &&str)| match at % 2 {
                    0 => text.encode_utf16().flat_map(unit_bytes).collect(),
                    _ => text.as_bytes().to_vec(),
                };
                let bytes: Vec<u8> = pieces.iter().enumerate().flat_map(encode).collect();
                let decoded = io::read_to_string(as_utf8(bytes.as_slice()).unwrap());
                assert!(decoded.is_ok_and(|text| text == pieces.concat()), "{:?}", &pieces[..2.min(pieces.len())]);
            }
        }
    }
}
