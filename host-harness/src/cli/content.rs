//! Classifies input as text, compressed or binary, by its first bytes, and unpacks and packs what is compressed.

use std::io::{self, BufRead, BufReader, Read, Write};

/// As much as git looks at.
const SAMPLE_BYTES: usize = 8000;
/// Binary means more than one control character in this many bytes. Random data has one in ten.
const MAX_CONTROLS_IN: usize = 16;

/// The magic numbers of archives and documents, with their offsets. Many of these formats begin much like text.
const SIGNATURES: &[(usize, &[u8])] = &[
    (0, b"PK\x03\x04"),
    (0, b"\xFD7zXZ\0"),
    (4, b"1AY&SY"),
    (0, b"7z\xBC\xAF"),
    (0, b"Rar!\x1A"),
    (0, b"\x04\x22\x4D\x18"),
    (257, b"ustar\0"),
    (257, b"ustar  \0"),
    (0, b"!<arch>\n"),
    (0, b"%PDF-"),
    (0, b"SQLite format 3\0"),
    (0, b"\x7FELF"),
    (0, b"\x89PNG"),
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Content {
    Text,
    Compressed(Compression),
    /// A known binary format. A placeholder would corrupt it, and it may hold compressed text.
    Packed,
    /// Binary data in an unknown format.
    Binary,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Compression {
    Gzip,
    /// What HTTP calls `deflate`. A file is never taken for it.
    Zlib,
    Zstd,
}

impl Content {
    /// Reads only once, so that a pipe is not kept waiting. Nothing is consumed.
    pub fn of<R: Read>(input: R) -> io::Result<(Self, BufReader<R>)> {
        let mut input = BufReader::with_capacity(SAMPLE_BYTES, input);
        let content = match input.fill_buf()? {
            [0x1F, 0x8B, 8, ..] => Self::Compressed(Compression::Gzip),
            [0x28, 0xB5, 0x2F, 0xFD, ..] => Self::Compressed(Compression::Zstd),
            [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => Self::Text,
            start if has_signature(start) => Self::Packed,
            start if is_binary(start) => Self::Binary,
            _ => Self::Text,
        };
        Ok((content, input))
    }
}

impl Compression {
    pub fn decoder<'a>(self, input: impl BufRead + 'a) -> io::Result<Box<dyn Read + 'a>> {
        Ok(match self {
            Self::Gzip => Box::new(flate2::bufread::MultiGzDecoder::new(input)),
            Self::Zlib => Box::new(flate2::bufread::ZlibDecoder::new(input)),
            Self::Zstd => Box::new(zstd::Decoder::with_buffer(input)?),
        })
    }

    /// Compresses to `out` what `write` writes.
    pub fn encode(
        self,
        out: &mut dyn Write,
        write: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        self.encode_at(None, out, write)
    }

    /// Compresses `plain` at the fastest level.
    pub fn encode_fast(self, plain: &[u8]) -> anyhow::Result<Vec<u8>> {
        let mut packed = Vec::new();
        self.encode_at(Some(1), &mut packed, |out| Ok(out.write_all(plain)?))?;
        Ok(packed)
    }

    /// With no `level`, at the format's default.
    fn encode_at(
        self,
        level: Option<u8>,
        out: &mut dyn Write,
        write: impl FnOnce(&mut dyn Write) -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let deflate_level = level.map(u32::from).map(flate2::Compression::new).unwrap_or_default();
        match self {
            Self::Gzip => {
                let mut encoder = flate2::write::GzEncoder::new(out, deflate_level);
                write(&mut encoder)?;
                encoder.finish()?;
            }
            Self::Zlib => {
                let mut encoder = flate2::write::ZlibEncoder::new(out, deflate_level);
                write(&mut encoder)?;
                encoder.finish()?;
            }
            Self::Zstd => {
                let mut encoder = zstd::Encoder::new(out, level.map_or(zstd::DEFAULT_COMPRESSION_LEVEL, i32::from))?;
                write(&mut encoder)?;
                encoder.finish()?;
            }
        }
        Ok(())
    }
}

fn has_signature(start: &[u8]) -> bool {
    SIGNATURES.iter().any(|(offset, signature)| start.get(*offset..).is_some_and(|rest| rest.starts_with(signature)))
}

/// A zero byte alone proves nothing: UTF-16 has many, and so has a log that was truncated while it was open.
fn is_binary(start: &[u8]) -> bool {
    let is_control = |byte: &&u8| matches!(byte, 1..=6 | 0x0E..=0x1A | 0x1C..=0x1F | 0x7F);
    let zeros = memchr::memchr_iter(0, start).count();
    let is_plain = zeros == 0 && str::from_utf8(start).err().is_none_or(|error| error.error_len().is_none());
    !is_plain && start.iter().filter(is_control).count() * MAX_CONTROLS_IN > start.len() - zeros
}
