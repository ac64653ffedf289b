use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;

/// Reads UTF-16 with a byte order mark as UTF-8, and anything else as it is. A mark is kept either way.
/// Also returns the encoding that is being converted from, if any.
pub fn as_utf8(mut input: impl Read) -> io::Result<(impl Read, Option<&'static Encoding>)> {
    let mut start = Vec::new();
    input.by_ref().take(2).read_to_end(&mut start)?;
    let encoding = Encoding::for_bom(&start).map(|(encoding, _)| encoding).filter(|&encoding| encoding != UTF_8);
    // The decoder drops the mark that it is steered by.
    let mark = if encoding.is_some() { "\u{FEFF}" } else { "" };
    let decoded = DecodeReaderBytesBuilder::new()
        .encoding(encoding)
        .bom_sniffing(encoding.is_some())
        .build(Cursor::new(start).chain(input));
    Ok((mark.as_bytes().chain(decoded), encoding))
}

/// Opens a regular file. A pipe could block for ever, and a device could have no end.
pub fn open_regular(path: &Path) -> io::Result<File> {
    if !path.metadata()?.is_file() {
        return Err(io::Error::other("not a regular file"));
    }
    File::open(path)
}
