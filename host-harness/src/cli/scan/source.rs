//! Something to scan.

use std::io::Read;
use std::path::Path;

use anyhow::Result;

pub trait Source: Sync {
    fn path(&self) -> &Path;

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
