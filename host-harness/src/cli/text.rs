//! Redacts text of any length as it arrives, and keeps its encoding.

use std::io::{ErrorKind, Read, Write};

use anyhow::{Context, Result, anyhow};
use context_gateway::session_log::as_utf8;
use context_gateway::types::{Destination, Finding, RedactedText};
use context_gateway::{Fault, Session};
use encoding_rs::{Encoding, UTF_16BE};

/// Small enough to stay in the processor's cache on its way through the plugin.
const CHUNK_BYTES: usize = 1 << 17;

/// Writes `input`, which comes from the file `source`, to `out` with its secrets hidden, and gives `found` each
/// piece of the clean text with its findings.
pub fn redact(
    session: &mut Session,
    source: Option<&str>,
    destination: Destination,
    input: impl Read,
    out: &mut dyn Write,
    found: &mut dyn FnMut(Vec<Finding>, &[u8]),
) -> Result<()> {
    let mut input = as_utf8(input)?;
    let mut emit = |encoding, settled: Result<RedactedText, Fault>| {
        let settled = settled.map_err(stopped)?;
        found(settled.findings, &settled.text);
        write_as(encoding, &settled.text, out)
    };
    let (mut stream, mut encoding) = (session.stream(source, destination)?, input.marked());
    let mut chunk = vec![0; CHUNK_BYTES];
    loop {
        let length = match input.read(&mut chunk) {
            Ok(0) => return emit(encoding, stream.finish()),
            Err(error) if error.kind() == ErrorKind::Interrupted => continue,
            read => read.context("cannot read the input")?,
        };
        if input.encoding() != encoding {
            emit(encoding, stream.finish())?;
            (stream, encoding) = (session.stream(source, destination)?, input.encoding());
        }
        emit(encoding, stream.push(&chunk[..length]))?;
    }
}

fn stopped(fault: Fault) -> anyhow::Error {
    let subject = if matches!(fault, Fault::Input(_)) { "a line is " } else { "" };
    anyhow!("{subject}{fault}; the rest of the input was withheld")
}

/// Writes UTF-8 in the encoding that the input had.
fn write_as(encoding: Option<&Encoding>, text: &[u8], out: &mut dyn Write) -> Result<()> {
    let written = match encoding {
        None => out.write_all(text),
        Some(encoding) => {
            let unit_bytes = if encoding == UTF_16BE { u16::to_be_bytes } else { u16::to_le_bytes };
            out.write_all(&String::from_utf8_lossy(text).encode_utf16().flat_map(unit_bytes).collect::<Vec<_>>())
        }
    };
    written.context("cannot write the output")
}
