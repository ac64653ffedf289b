//! Something to scan.

use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Result;

pub trait Source: Sync {
    fn path(&self) -> &Path;

    /// The path that the scanner is given. `tests/a.py` is a fixture, but `/srv/tests/shop/a.py` need not be.
    fn path_in_project(&self) -> PathBuf {
        self.path().to_owned()
    }

    fn open(&self) -> Result<impl Read>;

    /// The commit that it stands in.
    fn commit(&self) -> Option<&str> {
        None
    }

    /// The versions that it replaces. A line that one of them has is not judged.
    fn earlier_versions(&self) -> Result<Vec<Vec<u8>>> {
        Ok(Vec::new())
    }
}
