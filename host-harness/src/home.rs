//! The folder that every host shares: the user's key, config and grants.

use std::fs::DirBuilder;
use std::io::{self, ErrorKind, Write};
use std::os::unix::fs::DirBuilderExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use etcetera::BaseStrategy;
use etcetera::base_strategy::Xdg;
use tempfile::NamedTempFile;

use crate::files::read_up_to;
use crate::session_log::open_regular;
use crate::types::{ConfigLayer, ConfigSource, OpenError, Settings};
use crate::{Plugin, Session, private_file};

const NAME: &str = "context-gateway";
const PROJECT_CONFIG: &str = ".context-gateway.jsonc";
const MAX_KEY_BYTES: u64 = 4096;
const MAX_GRANTS_BYTES: u64 = 16 << 20;

/// Where a key came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum KeySource {
    /// The key file.
    Stored,
    /// It was made for this run, for this reason. Tell the user: placeholders will differ next time.
    Temporary(String),
}

/// The user's folders.
#[derive(Clone, Debug)]
pub struct Home {
    /// Holds `config.jsonc`, `key` and `grants.json`.
    pub config_folder: PathBuf,
    /// For [`RuntimeOptions::cache_folder`](crate::RuntimeOptions::cache_folder).
    pub cache_folder: PathBuf,
}

impl Home {
    /// Below `$XDG_CONFIG_HOME` and `$XDG_CACHE_HOME`, else below `~/.config` and `~/.cache`.
    pub fn locate() -> Result<Self> {
        let xdg = Xdg::new().context("cannot find the home folder: set HOME")?;
        Ok(Self { config_folder: xdg.config_dir().join(NAME), cache_folder: xdg.cache_dir().join(NAME) })
    }

    /// The user's config file, which need not exist.
    pub fn config_path(&self) -> PathBuf {
        self.config_folder.join("config.jsonc")
    }

    /// The key file.
    pub fn key_path(&self) -> PathBuf {
        self.config_folder.join("key")
    }

    /// The user's config: the file `chosen`, which must exist, or else the usual one if it does.
    pub fn user_config(&self, plugin: &Plugin, chosen: Option<&Path>) -> Result<Option<ConfigLayer>> {
        let path = chosen.map_or_else(|| self.config_path(), Path::to_owned);
        let file = match std::fs::File::open(&path) {
            Err(error)
                if chosen.is_none() && matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) =>
            {
                return Ok(None);
            }
            file => file,
        };
        layer(plugin, ConfigSource::User, &path, file).map(Some)
    }

    /// Settings with the user's key, which is made on first use, and this process's environment.
    pub fn settings(&self, plugin: &Plugin, config: Vec<ConfigLayer>) -> Result<(Settings, KeySource)> {
        let environment = std::env::vars_os()
            .map(|(name, value)| (name.to_string_lossy().into_owned(), value.to_string_lossy().into_owned()))
            .collect();
        let stored = self.read_or_make_key().and_then(|key| {
            let trial =
                Session::open(plugin, Settings { key: key.clone(), config: Vec::new(), environment: Vec::new() });
            match trial.err().and_then(|error| error.downcast().ok()) {
                Some(OpenError::InvalidKey) => Err(io::Error::other("it does not hold 32 or more hex digits")),
                None => Ok(key),
            }
        });
        let (key, source) = match stored {
            Ok(key) => (key, KeySource::Stored),
            Err(cause) => {
                (new_key()?, KeySource::Temporary(format!("cannot use {}: {cause}", self.key_path().display())))
            }
        };
        Ok((Settings { key, config, environment }, source))
    }

    /// Gives `session` the lasting grants on disk, and saves those that the user has added or revoked in it.
    pub fn sync_grants(&self, session: &mut Session) -> Result<()> {
        let path = self.config_folder.join("grants.json");
        let on_disk = match open_regular(&path).and_then(|file| read_up_to(file, MAX_GRANTS_BYTES)) {
            Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => Vec::new(),
            read => read.with_context(|| format!("cannot read {}", path.display()))?,
        };
        session.sync_grants(&on_disk)?.map_or(Ok(()), |text| self.save(&path, &text))
    }

    /// Replaces one of the user's files, or the file that it is a link to, whole and with mode 600.
    pub fn save(&self, path: &Path, text: &str) -> Result<()> {
        let write = || {
            self.make_config_folder()?;
            let mut file = private_file(&path.canonicalize().unwrap_or_else(|_| path.to_owned()))?;
            file.write_all(text.as_bytes())?;
            file.commit()
        };
        write().with_context(|| format!("cannot write {}", path.display()))
    }

    fn make_config_folder(&self) -> io::Result<()> {
        DirBuilder::new().recursive(true).mode(0o700).create(&self.config_folder)
    }

    fn read_or_make_key(&self) -> io::Result<Vec<u8>> {
        let path = self.key_path();
        if !path.try_exists()? {
            self.make_config_folder()?;
            let mut file = NamedTempFile::new_in(&self.config_folder)?;
            file.write_all(&new_key()?)?;
            file.as_file().sync_all()?;
            // Of two first runs, the loser reads the winner's key.
            match file.persist_noclobber(&path) {
                Err(lost) if lost.error.kind() != ErrorKind::AlreadyExists => return Err(lost.error),
                _ => {}
            }
        }
        read_up_to(open_regular(&path)?, MAX_KEY_BYTES)
    }
}

/// The contents of a new key file.
pub fn new_key() -> io::Result<Vec<u8>> {
    let mut random = [0; 32];
    getrandom::fill(&mut random).map_err(|error| io::Error::other(error.to_string()))?;
    Ok(random.iter().flat_map(|byte| format!("{byte:02x}").into_bytes()).chain([b'\n']).collect())
}

/// The nearest project config at or above `folder`.
pub fn project_config(plugin: &Plugin, folder: &Path) -> Result<Option<ConfigLayer>> {
    let nearest = folder.ancestors().map(|folder| folder.join(PROJECT_CONFIG)).find(|path| path.exists());
    nearest.map(|path| layer(plugin, ConfigSource::Project, &path, open_regular(&path))).transpose()
}

fn layer(plugin: &Plugin, source: ConfigSource, path: &Path, file: io::Result<std::fs::File>) -> Result<ConfigLayer> {
    let name = path.display().to_string();
    let one_too_many = u64::from(plugin.description().limits.config_bytes) + 1;
    let contents =
        file.and_then(|file| read_up_to(file, one_too_many)).with_context(|| format!("cannot read {name}"))?;
    Ok(ConfigLayer { source, name, contents })
}
