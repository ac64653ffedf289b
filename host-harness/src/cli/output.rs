//! Files that a command writes.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};

/// Writes `path` whole or not at all, with mode 600.
pub fn write_file<T>(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let cannot_write = || format!("cannot write {}", path.display());
    // A rename would replace a device or a pipe, such as /dev/stdout, instead of writing to it.
    if path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
        let mut stream = File::options().write(true).open(path).with_context(cannot_write)?;
        return write_buffered(&mut stream, write).with_context(cannot_write);
    }
    // And it would replace a link instead of the file that the link names.
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let mut file = context_gateway::private_file(&target).with_context(cannot_write)?;
    let answer = write_buffered(&mut file, write).with_context(|| format!("{} was not written", path.display()))?;
    file.commit().with_context(cannot_write)?;
    Ok(answer)
}

/// Runs `write` on a buffer in front of `out`, and reports an error in the last flush too.
pub fn write_buffered<T>(out: &mut dyn Write, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let mut buffer = BufWriter::with_capacity(1 << 16, out);
    let answer = write(&mut buffer)?;
    buffer.flush()?;
    Ok(answer)
}

/// Refuses an output that is an input under any name.
pub fn ensure_distinct(output: &Path, input: &Path) -> Result<()> {
    if output.is_file() && input.is_file() && same_file::is_same_file(output, input)? {
        bail!("{} is also an input, and inputs are never overwritten", output.display());
    }
    Ok(())
}
