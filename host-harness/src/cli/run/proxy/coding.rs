//! Decompresses a request body, and compresses it again with the same `Content-Encoding`.

use std::io::Read;

use anyhow::{Context, Result, bail, ensure};
use hyper::header::{CONTENT_ENCODING, HeaderMap};

use crate::content::Compression;

#[derive(Clone, Copy)]
pub enum Coding {
    Identity,
    Compressed(Compression),
}

impl Coding {
    pub fn of(headers: &HeaderMap) -> Result<Self> {
        let names: Vec<_> = headers.get_all(CONTENT_ENCODING).iter().map(|name| name.as_bytes()).collect();
        Ok(match names.join(&b',').to_ascii_lowercase().as_slice() {
            b"" | b"identity" => Self::Identity,
            b"zstd" => Self::Compressed(Compression::Zstd),
            b"gzip" | b"x-gzip" => Self::Compressed(Compression::Gzip),
            b"deflate" => Self::Compressed(Compression::Zlib),
            other => bail!("its content coding, {}, is not known", other.escape_ascii()),
        })
    }

    pub fn decode(self, body: Vec<u8>, limit: usize) -> Result<Vec<u8>> {
        let Self::Compressed(compression) = self else { return Ok(body) };
        let mut plain = Vec::new();
        let mut decoder = compression.decoder(&*body)?.take(limit as u64 + 1);
        decoder.read_to_end(&mut plain).context("it cannot be decompressed")?;
        ensure!(plain.len() <= limit, "it unpacks to more than the limit of {} MiB", limit >> 20);
        Ok(plain)
    }

    pub fn encode(self, plain: Vec<u8>) -> Result<Vec<u8>> {
        match self {
            Self::Identity => Ok(plain),
            Self::Compressed(compression) => compression.encode_fast(&plain),
        }
    }
}
