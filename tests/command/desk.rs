//! A scratch home and working folder.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::time::{Duration, SystemTime};

use tempfile::TempDir;
use walkdir::WalkDir;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_context-gateway");

pub struct Desk(TempDir);

pub struct Ran {
    pub status: Option<i32>,
    pub bytes: Vec<u8>,
    pub out: String,
    pub err: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Self {
            status: output.status.code(),
            out: text(&output.stdout),
            err: text(&output.stderr),
            bytes: output.stdout,
        }
    }
}

impl Ran {
    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.out).unwrap_or_else(|_| panic!("{}", self.err))
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        assert_eq!(self.status, Some(0), "{}", self.err);
        self
    }

    /// Secrets were found, or left.
    #[track_caller]
    pub fn alarmed(self) -> Self {
        assert_eq!(self.status, Some(1), "{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn fails_with(self, parts: &[&str]) -> Self {
        assert_eq!(self.status, Some(2), "{}", self.err);
        assert!(parts.iter().all(|part| self.err.contains(part)) && !self.err.contains("panicked"), "{}", self.err);
        self
    }
}

impl Desk {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Dates the file back. Otherwise an agent that runs meanwhile, as in another test, could pass for its writer.
    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        let last_year = SystemTime::now() - Duration::from_secs(365 * 24 * 60 * 60);
        fs::File::open(self.write_now(name, contents).path(name)).unwrap().set_modified(last_year).unwrap();
        self
    }

    pub fn write_now(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// Every file below `folder`, with its contents.
    pub fn snapshot(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let entries = WalkDir::new(self.path(folder)).into_iter().map(|entry| entry.unwrap().into_path());
        entries.filter(|path| path.is_file()).map(|path| (path.clone(), fs::read(path).unwrap())).collect()
    }

    /// The files that hold `secret`, relative to the desk.
    pub fn holders(&self, secret: &str) -> Vec<String> {
        let files =
            self.snapshot("").into_iter().filter(|(_, bytes)| memchr::memmem::find(bytes, secret.as_bytes()).is_some());
        files.map(|(path, _)| path.strip_prefix(self.path("")).unwrap().display().to_string()).collect()
    }

    pub fn list(&self, folder: &str) -> Vec<String> {
        let names =
            fs::read_dir(self.path(folder)).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let mut names: Vec<_> = names.collect();
        names.sort();
        names
    }

    /// `program` with nothing of the caller's environment, and one compilation cache for all tests.
    pub fn program(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.path(""))
            .env_clear()
            .env("HOME", self.path(""))
            .env("TMPDIR", self.path(""))
            .env("PATH", std::env::var_os("PATH").unwrap());
        command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
        command
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = self.program(PROGRAM);
        command.args(arguments.split(' '));
        // These start the agents that they find, so they must not find this machine's.
        if ["doctor", "install", "uninstall"].iter().any(|name| arguments.starts_with(name)) {
            command.env("PATH", self.path("bin"));
        }
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        self.command(arguments).output().unwrap().into()
    }

    /// A shell script in which `$0` is the command.
    pub fn shell(&self, script: &str) -> Ran {
        self.program("bash").args(["-c", script, PROGRAM]).output().unwrap().into()
    }

    pub fn redact(&self, input: impl AsRef<[u8]>) -> Ran {
        self.write("stdin", input).shell("\"$0\" redact < stdin")
    }

    pub fn replay(&self, session: impl AsRef<[u8]>) -> Ran {
        self.write("session.jsonl", session).run("replay session.jsonl")
    }
}

pub fn utf16(text: &str, unit_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit_bytes).collect()
}
