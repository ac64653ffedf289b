//! Replaces a file whole or not at all, with its mode, owner and time.

use std::fs::{File, FileTimes, Metadata};
use std::io::{self, BufWriter, Seek, Write};
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use atomic_write_file::AtomicWriteFile;
use tempfile::SpooledTempFile;

use super::journal::Journal;
use crate::stored::Item;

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
    /// A draft that takes plain text, and compresses it if the item is compressed.
    pub fn of(item: &Item) -> Result<Self> {
        let compresses = item.session().is_some_and(|file| file.is_compressed());
        Ok(Self { compresses, ..Self::at(item.path())? })
    }

    /// A draft whose bytes are stored as they are.
    pub fn at(path: &Path) -> Result<Self> {
        let path = path.canonicalize()?;
        let contents = SpooledTempFile::new_in(MAX_BYTES_IN_MEMORY, path.parent().unwrap_or(&path));
        Ok(Self { original: path.metadata()?, path, compresses: false, contents: BufWriter::new(contents) })
    }

    /// False, with nothing changed, if someone has written to the file since the draft was begun.
    pub fn commit(self, journal: &Journal) -> Result<bool> {
        self.replace(journal).context("cannot write it, so it is as it was")
    }

    fn replace(self, journal: &Journal) -> Result<bool> {
        let mut contents = self.contents.into_inner().map_err(io::IntoInnerError::into_error)?;
        contents.rewind()?;
        let mut file = AtomicWriteFile::options().read(true).open(&self.path)?;
        if self.compresses {
            zstd::stream::copy_encode(contents, &mut file, zstd::DEFAULT_COMPRESSION_LEVEL)?;
        } else {
            io::copy(&mut contents, &mut file)?;
        }
        let replaced = File::open(&self.path)?;
        journal.before_change(&self.path, &replaced)?;
        journal.changed_to(&self.path, &file)?;
        file.set_times(
            FileTimes::new().set_accessed(self.original.accessed()?).set_modified(self.original.modified()?),
        )?;
        // Sync first, to keep the window between the check below and the rename short.
        file.sync_all()?;
        let version = |file: &Metadata| (file.ino(), file.len(), file.mtime(), file.mtime_nsec());
        if version(&self.path.metadata()?) != version(&self.original) {
            return Ok(false);
        }
        file.commit()?;
        Ok(true)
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
