use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use context_gateway::Fault;
use context_gateway::types::Destination;
use encoding_rs::{Encoding, UTF_16BE};
use rayon::prelude::*;

use crate::arguments::Redact;
use crate::gateway::Gateway;
use crate::{Exit, output, terminal};

/// Small enough to stay in the processor's cache on its way through the plugin.
const CHUNK_BYTES: usize = 1 << 17;

pub fn run(gateway: &Gateway, arguments: &Redact) -> Result<Exit> {
    gateway.warn_if_firewall_is_off();
    let Some(folder) = &arguments.out_dir else {
        // Unbuffered: whatever is settled goes out at once, in one write.
        let mut stdout = File::from(io::stdout().as_fd().try_clone_to_owned()?);
        return redact(gateway, io::stdin().lock(), &mut stdout).map(|()| Exit::Done);
    };

    let jobs = plan(folder, &arguments.files)?;
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let redact_file = |(input, output): &(&Path, PathBuf)| {
        let file = File::open(input).with_context(|| format!("cannot read {}", input.display()))?;
        output::write_file(output, |out| redact(gateway, file, out).with_context(|| input.display().to_string()))
    };
    let failures =
        jobs.par_iter().filter_map(|job| redact_file(job).err()).map(|error| terminal::error(&error)).count();
    Ok(if failures == 0 { Exit::Done } else { Exit::Error })
}

/// Pairs each input with its output, before anything is written.
fn plan<'a>(folder: &Path, inputs: &'a [PathBuf]) -> Result<Vec<(&'a Path, PathBuf)>> {
    let mut by_name = HashMap::new();
    let job = |input: &'a PathBuf| {
        let name = input.file_name().with_context(|| format!("{} is not a file", input.display()))?;
        let output = folder.join(name);
        if let Some(earlier) = by_name.insert(name, input).filter(|&earlier| earlier != input) {
            bail!("{} and {} would both be written to {}", earlier.display(), input.display(), output.display());
        }
        output::ensure_distinct(&output, input)?;
        Ok((input.as_path(), output))
    };
    inputs.iter().map(job).collect()
}

fn redact(gateway: &Gateway, input: impl Read, out: &mut dyn Write) -> Result<()> {
    let (mut input, encoding) = context_gateway::session_log::as_utf8(input)?;
    let mut session = gateway.session()?;
    let mut stream = session.stream(Destination::Display)?;
    let mut chunk = vec![0; CHUNK_BYTES];
    loop {
        match input.read(&mut chunk) {
            Ok(0) => return write_as(encoding, &stream.finish().map_err(stopped)?.text, out),
            Ok(length) => write_as(encoding, &stream.push(&chunk[..length]).map_err(stopped)?.text, out)?,
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) => return Err(error).context("cannot read the input"),
        }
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
