//! Decompresses a request body, and compresses it again with the same `Content-Encoding`.

use std::io::Read;

use anyhow::{Context, Result, bail, ensure};
use flate2::{Compression, read};
use hyper::header::{CONTENT_ENCODING, HeaderMap};

#[derive(Clone, Copy)]
pub enum Coding {
    Identity,
    Zstd,
    Gzip,
    Deflate,
}

impl Coding {
    pub fn of(headers: &HeaderMap) -> Result<Self> {
        let names: Vec<_> = headers.get_all(CONTENT_ENCODING).iter().map(|name| name.as_bytes()).collect();
        Ok(match names.join(&b',').to_ascii_lowercase().as_slice() {
            b"" | b"identity" => Self::Identity,
            b"zstd" => Self::Zstd,
            b"gzip" | b"x-gzip" => Self::Gzip,
            b"deflate" => Self::Deflate,
            other => bail!("its content coding, {}, is not known", other.escape_ascii()),
        })
    }

    pub fn decode(self, body: Vec<u8>, limit: usize) -> Result<Vec<u8>> {
        let decoder: Box<dyn Read> = match self {
            Self::Identity => return Ok(body),
            Self::Zstd => Box::new(zstd::Decoder::with_buffer(&*body)?),
            Self::Gzip => Box::new(read::MultiGzDecoder::new(&*body)),
            Self::Deflate => Box::new(read::ZlibDecoder::new(&*body)),
        };
        let plain = drain(decoder.take(limit as u64 + 1)).context("it cannot be decompressed")?;
        ensure!(plain.len() <= limit, "it unpacks to more than the limit of {} MiB", limit >> 20);
        Ok(plain)
    }

    pub fn encode(self, plain: Vec<u8>) -> Result<Vec<u8>> {
        match self {
            Self::Identity => Ok(plain),
            Self::Zstd => Ok(zstd::bulk::compress(&plain, 1)?),
            Self::Gzip => drain(read::GzEncoder::new(&*plain, Compression::fast())),
            Self::Deflate => drain(read::ZlibEncoder::new(&*plain, Compression::fast())),
        }
    }
}

fn drain(mut reader: impl Read) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes)?;
    Ok(bytes)
}
