//! Replaces a file whole or not at all, with its mode, owner and time.

use std::fs::{FileTimes, Metadata};
use std::io::{self, BufWriter, Seek, Write};
use std::os::unix::fs::MetadataExt;
use std::path::PathBuf;

use anyhow::{Context, Result};
use atomic_write_file::AtomicWriteFile;
use tempfile::SpooledTempFile;

use super::clean::Item;

/// Most files turn out to be clean, so a draft goes to disk only past this size.
const MAX_BYTES_IN_MEMORY: usize = 64 << 20;

/// The next contents of a file.
pub struct Draft {
    path: PathBuf,
    /// From before the file was read.
    original: Metadata,
    compresses: bool,
    contents: BufWriter<SpooledTempFile>,
}

impl Draft {
    pub fn of(item: &Item) -> Result<Self> {
        let path = item.path().canonicalize()?;
        let contents = SpooledTempFile::new_in(MAX_BYTES_IN_MEMORY, path.parent().unwrap_or(&path));
        let compresses = matches!(item, Item::Session(file) if file.is_compressed());
        Ok(Self { original: path.metadata()?, path, compresses, contents: BufWriter::new(contents) })
    }

    /// False, with nothing changed, if someone has written to the file since the draft was begun.
    pub fn commit(self) -> Result<bool> {
        self.replace().context("cannot write it, so it is as it was")
    }

    fn replace(self) -> io::Result<bool> {
        let mut contents = self.contents.into_inner()?;
        contents.rewind()?;
        let mut file = AtomicWriteFile::open(&self.path)?;
        if self.compresses {
            zstd::stream::copy_encode(contents, &mut file, zstd::DEFAULT_COMPRESSION_LEVEL)?;
        } else {
            io::copy(&mut contents, &mut file)?;
        }
        file.set_times(
            FileTimes::new().set_accessed(self.original.accessed()?).set_modified(self.original.modified()?),
        )?;
        // The slow part comes first, so that little can happen between the last look and the rename.
        file.sync_all()?;
        let version = |file: &Metadata| (file.ino(), file.len(), file.mtime(), file.mtime_nsec());
        if version(&self.path.metadata()?) != version(&self.original) {
            return Ok(false);
        }
        file.commit().map(|()| true)
    }
}

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.contents.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.contents.flush()
    }
}
