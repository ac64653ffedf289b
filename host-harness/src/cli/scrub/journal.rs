//! The encrypted backup from which a scrub is undone.
//!
//! Each scrub has a folder of numbered records, and a file is changed only once its records are on disk. In format 1 a
//! record is [`MAGIC`], a random nonce, and the rest under XChaCha20-Poly1305 with `MAGIC` as associated data. That rest
//! is a [`Header`] in postcard, then a body in zstd. The key comes from the user's by HKDF-SHA-256.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs::{self, DirBuilder, File};
use std::io::{self, Read, Seek, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, anyhow, bail};
use chacha20poly1305::{AeadInPlace, KeyInit, XChaCha20Poly1305, XNonce};
use etcetera::BaseStrategy;
use etcetera::base_strategy::Xdg;
use ring::hkdf::{HKDF_SHA256, Salt};
use serde::{Deserialize, Serialize};

use crate::gateway::Gateway;
use crate::stored::cells::Change;

pub const KEPT_DAYS: u64 = 7;
const MAGIC: &[u8] = b"context-gateway undo 1\n";
const NONCE_BYTES: usize = 24;

#[derive(Deserialize, Serialize)]
pub struct Header {
    pub path: OsString,
    pub step: Step,
}

#[derive(Deserialize, Serialize)]
pub enum Step {
    /// The body is the file as it was. A later record of this kind takes the place of an earlier one.
    Original { digest: u128 },
    /// The scrub left the file with this digest.
    Changed { digest: u128 },
    /// The body is a list of a database's changed cells, in postcard.
    Cells,
}

/// Writes the backup of one scrub. `Journal::default()` keeps none.
#[derive(Default)]
pub struct Journal {
    kept_in: Option<(PathBuf, XChaCha20Poly1305)>,
    records: AtomicU64,
    /// The digest of each file as this scrub last left it.
    digests: Mutex<HashMap<PathBuf, u128>>,
}

/// Reads the backup of an earlier scrub.
pub struct Backup {
    pub folder: PathBuf,
    cipher: XChaCha20Poly1305,
}

impl Journal {
    /// Its folder is made with its first record.
    pub fn begin(gateway: &Gateway) -> Result<Self> {
        let cipher = cipher(gateway).context("cannot seal a copy for --undo. To go without one, add --no-undo")?;
        let name = format!("{:020}", SystemTime::UNIX_EPOCH.elapsed()?.as_nanos());
        Ok(Self { kept_in: Some((copies_folder()?.join(name), cipher)), ..Self::default() })
    }

    pub fn has_records(&self) -> bool {
        self.kept_in.as_ref().is_some_and(|(folder, _)| folder.is_dir())
    }

    /// Backs up `file`, unless this scrub has done so and nobody else has changed it since.
    pub fn before_change(&self, path: &Path, mut file: &File) -> Result<()> {
        if self.kept_in.is_none() {
            return Ok(());
        }
        let digest = digest(file)?;
        if self.digests.lock().expect("nothing panics under this lock").get(path) == Some(&digest) {
            return Ok(());
        }
        file.rewind()?;
        self.append(path, Step::Original { digest }, file)
    }

    /// Records the digest of `file`, the new contents of `path`.
    pub fn changed_to(&self, path: &Path, file: &File) -> Result<()> {
        if self.kept_in.is_none() {
            return Ok(());
        }
        let digest = digest(file)?;
        self.digests.lock().expect("nothing panics under this lock").insert(path.to_owned(), digest);
        self.append(path, Step::Changed { digest }, io::empty())
    }

    pub fn cells(&self, path: &Path, changes: &[Change]) -> Result<()> {
        self.append(path, Step::Cells, postcard::to_allocvec(changes)?.as_slice())
    }

    fn append(&self, path: &Path, step: Step, body: impl Read) -> Result<()> {
        let Some((folder, cipher)) = &self.kept_in else { return Ok(()) };
        let mut sealed = postcard::to_allocvec(&Header { path: path.into(), step })?;
        zstd::stream::copy_encode(body, &mut sealed, zstd::DEFAULT_COMPRESSION_LEVEL)?;
        let mut nonce = XNonce::default();
        getrandom::fill(&mut nonce).map_err(|error| anyhow!("{error}"))?;
        cipher.encrypt_in_place(&nonce, MAGIC, &mut sealed).map_err(|_| anyhow!("it is too large to seal"))?;
        let write = || {
            DirBuilder::new().recursive(true).mode(0o700).create(folder)?;
            let name = format!("{:010}", self.records.fetch_add(1, Ordering::Relaxed));
            let mut record = context_gateway::private_file(&folder.join(name))?;
            [MAGIC, &nonce, &sealed].iter().try_for_each(|bytes| record.write_all(bytes))?;
            record.commit()
        };
        write().with_context(|| format!("cannot keep a copy in {}", folder.display()))
    }
}

impl Backup {
    /// The backup of the last scrub that has not been undone.
    pub fn latest(gateway: &Gateway) -> Result<Self> {
        let has_records = |folder: &PathBuf| numbered(folder).next().is_some();
        let Some(folder) = numbered(&copies_folder()?).rfind(has_records) else {
            bail!("there is no scrub to undo. A copy is kept for {KEPT_DAYS} days, and none under --no-undo");
        };
        Ok(Self { folder, cipher: cipher(gateway)? })
    }

    /// The records' files, in the order in which they were written.
    pub fn records(&self) -> impl Iterator<Item = PathBuf> {
        numbered(&self.folder)
    }

    pub fn open(&self, record: &Path) -> Result<(Header, impl Read + use<>)> {
        let mut bytes = fs::read(record).with_context(|| format!("cannot read {}", record.display()))?;
        let Some(nonce) = bytes.strip_prefix(MAGIC).and_then(<[u8]>::first_chunk::<NONCE_BYTES>).copied() else {
            bail!("{} is damaged, or is in the format of a later version", record.display());
        };
        bytes.drain(..MAGIC.len() + NONCE_BYTES);
        let opened = self.cipher.decrypt_in_place(&nonce.into(), MAGIC, &mut bytes);
        opened.map_err(|_| anyhow!("{} is damaged, or was sealed under another key", record.display()))?;
        let (header, body) = postcard::take_from_bytes(&bytes)?;
        bytes.drain(..bytes.len() - body.len());
        Ok((header, zstd::Decoder::new(io::Cursor::new(bytes))?))
    }
}

/// Deletes the copies whose time is up.
pub fn expire() {
    let is_over = |folder: &PathBuf| {
        let age = folder.metadata().and_then(|metadata| metadata.modified()).ok().and_then(|time| time.elapsed().ok());
        age.is_some_and(|age| age > Duration::from_hours(24 * KEPT_DAYS))
    };
    for folder in copies_folder().iter().flat_map(|copies| numbered(copies)).filter(is_over) {
        let _ = fs::remove_dir_all(folder);
    }
}

/// The digest of the whole file.
pub fn digest(mut file: &File) -> io::Result<u128> {
    let mut hasher = xxhash_rust::xxh3::Xxh3::new();
    file.rewind()?;
    io::copy(&mut io::BufReader::with_capacity(1 << 16, file), &mut hasher)?;
    Ok(hasher.digest128())
}

fn copies_folder() -> Result<PathBuf> {
    let state = Xdg::new().ok().and_then(|xdg| xdg.state_dir()).context("cannot find the home folder: set HOME")?;
    Ok(state.join("context-gateway/undo"))
}

/// The entries of `folder` whose names are all digits, sorted.
fn numbered(folder: &Path) -> std::vec::IntoIter<PathBuf> {
    let is_numbered = |entry: &fs::DirEntry| entry.file_name().as_encoded_bytes().iter().all(u8::is_ascii_digit);
    let entries = fs::read_dir(folder).into_iter().flatten().flatten().filter(is_numbered);
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).collect();
    paths.sort();
    paths.into_iter()
}

fn cipher(gateway: &Gateway) -> Result<XChaCha20Poly1305> {
    let path = &gateway.status.key_path;
    if let Some(problem) = &gateway.status.key_problem {
        bail!("{path} {problem}");
    }
    // Only the hex digits count, whatever encoding or line ends an editor gave the file.
    let mut digits = fs::read(path).with_context(|| format!("cannot read {path}"))?.to_ascii_lowercase();
    digits.retain(u8::is_ascii_hexdigit);
    let mut key = chacha20poly1305::Key::default();
    let secret = Salt::new(HKDF_SHA256, &[]).extract(&digits);
    secret
        .expand(&[MAGIC], HKDF_SHA256)
        .and_then(|derived| derived.fill(&mut key))
        .expect("a key is as long as a hash");
    Ok(XChaCha20Poly1305::new(&key))
}
