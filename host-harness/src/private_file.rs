use std::io;
use std::os::unix::fs::OpenOptionsExt as _;
use std::path::Path;

use atomic_write_file::AtomicWriteFile;
use atomic_write_file::unix::OpenOptionsExt as _;

/// A file with mode 600 that appears at `path`, whole, when it is committed, and otherwise not at all.
pub fn private_file(path: &Path) -> io::Result<AtomicWriteFile> {
    AtomicWriteFile::options().preserve_mode(false).preserve_owner(false).mode(0o600).open(path)
}
