//! One stored session, recognised by what it holds.

use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use context_gateway_json_edit::{self as json, Node};

use crate::agent::{Header, recognise};
use crate::{Agent, Line, LineRef, Lines, Reader, as_utf8, document, open_regular, store};

const SQLITE_MAGIC: &[u8] = b"SQLite format 3\0";
const ZSTD_MAGIC: &[u8] = b"\x28\xB5\x2F\xFD";
/// Claude Code begins with any number of lines of bookkeeping.
const HEADER_LINES: usize = 1000;

/// The file is no agent's session, for this reason.
#[derive(Debug, thiserror::Error)]
#[error("not a session of {agents}: {0}", agents = Agent::ALL.map(Agent::title).join(", "))]
pub struct NotASession(String);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Container {
    Lines,
    CompressedLines,
    Document,
    Store,
}

/// One session: a file, or a part of OpenCode's store. It is only ever read.
#[derive(Clone, Debug)]
pub struct SessionFile {
    path: PathBuf,
    container: Container,
    agent: Agent,
    header: Header,
    max_line_bytes: u32,
}

impl SessionFile {
    /// Opens the one session at `path`. One of several in a store is named `STORE#ID`. Errors give the cause; the
    /// caller names the file.
    pub fn open(path: &Path, max_line_bytes: u32) -> Result<Self> {
        let mut sessions = Self::open_all(path, max_line_bytes)?;
        match sessions.as_slice() {
            [] => bail!("the store holds no such session"),
            [_] => Ok(sessions.remove(0)),
            [.., newest] => bail!("the store holds {} sessions; name one, such as {}", sessions.len(), newest.name()),
        }
    }

    /// Opens every session at `path`.
    pub fn open_all(path: &Path, max_line_bytes: u32) -> Result<Vec<Self>> {
        let in_store = path.to_str().and_then(|name| name.rsplit_once('#'));
        if let Some((store, id)) = in_store.filter(|(store, _)| !path.exists() && Path::new(store).is_file()) {
            let sessions = Self::open_all(Path::new(store), max_line_bytes)?;
            let named: Vec<_> = sessions.into_iter().filter(|session| session.id() == id).collect();
            ensure!(!named.is_empty(), "the store holds no such session");
            return Ok(named);
        }
        let mut start = Vec::new();
        open_regular(path)?.take(SQLITE_MAGIC.len() as u64).read_to_end(&mut start)?;
        let session =
            |container, agent, header| Self { path: path.to_owned(), container, agent, header, max_line_bytes };
        if start == SQLITE_MAGIC {
            let headers = store::sessions(path)?;
            return Ok(headers.into_iter().map(|header| session(Container::Store, Agent::Opencode, header)).collect());
        }
        let container = if start.starts_with(ZSTD_MAGIC) { Container::CompressedLines } else { Container::Lines };
        Ok(vec![session(container, Agent::Pi, Header::default()).recognised()?])
    }

    fn recognised(self) -> Result<Self> {
        let mut found: Option<(Agent, Header)> = None;
        let mut cause = None;
        let lines = self.lines()?.filter(|line| !line.as_ref().is_ok_and(|line| line.text() == Some("")));
        for line in lines.take(HEADER_LINES) {
            let line = line?;
            let read =
                line.text().and_then(|text| json::read(text, |entry| (entry.is_object(), self.header(entry))).ok());
            let is_object = read.as_ref().is_some_and(|(is_object, _)| *is_object);
            let may_be_document = !is_object || memchr::memmem::find(&line.bytes, b"\"messages\":").is_some();
            if cause.is_none()
                && may_be_document
                && line.split().1.starts_with(b"{")
                && let Some((agent, header)) = self.document_header()?
            {
                return Ok(Self { container: Container::Document, agent, header, ..self });
            }
            let what = match is_object {
                true => "is no entry that one of them writes",
                false if memchr::memmem::find(&line.bytes, b"}\r{").is_some() => {
                    "holds several entries, which end in a carriage return where a line feed belongs"
                }
                false => "is not a JSON object",
            };
            cause.get_or_insert_with(|| format!("line {} {what}", line.at.number));
            found = read.and_then(|(_, header)| header).or(found);
            if found.as_ref().is_some_and(|(agent, header)| *agent != Agent::ClaudeCode || header.directory.is_some()) {
                break;
            }
        }
        let (agent, header) = found.ok_or_else(|| NotASession(cause.unwrap_or_else(|| "the file is empty".into())))?;
        header.refusal.clone().map_or(Ok(Self { agent, header, ..self }), |refusal| bail!(refusal))
    }

    fn header(&self, entry: Node) -> Option<(Agent, Header)> {
        recognise(entry, &self.path)
    }

    fn document_header(&self) -> Result<Option<(Agent, Header)>> {
        let header = |root: Node| {
            root.member("messages").filter(|messages| messages.is_array())?;
            self.header(root.get("info")).or_else(|| self.header(root))
        };
        let text = String::from_utf8(self.document()?).unwrap_or_default();
        let text = text.trim_start_matches('\u{FEFF}');
        let header = json::read(text, header).ok();
        // A brace alone on the first line opens a document, so the fault is not in that line.
        if header.is_none() && text.trim_start().lines().next().is_some_and(|first| first.trim_end() == "{") {
            let line = serde_json::from_str::<serde::de::IgnoredAny>(text).err().map_or(1, |error| error.line());
            return Err(NotASession(format!("the document is not valid JSON at line {line}")).into());
        }
        Ok(header.flatten())
    }

    fn document(&self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        as_utf8(self.input()?)?.take(u64::from(self.max_line_bytes) + 1).read_to_end(&mut bytes)?;
        let limit = self.max_line_bytes;
        ensure!(bytes.len() <= limit as usize, "the document is longer than the limit of {} MiB", limit >> 20);
        Ok(bytes)
    }

    fn input(&self) -> io::Result<Box<dyn Read>> {
        let file = open_regular(&self.path)?;
        Ok(if self.is_compressed() { Box::new(zstd::Decoder::new(file)?) } else { Box::new(file) })
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// What [`Self::open`] takes to open it again.
    pub fn name(&self) -> String {
        if self.is_in_store() {
            format!("{}#{}", self.path.display(), self.id())
        } else {
            self.path.display().to_string()
        }
    }

    /// The session's id.
    pub fn id(&self) -> &str {
        &self.header.id
    }

    /// The agent that wrote it.
    pub fn agent(&self) -> Agent {
        self.agent
    }

    /// The folder that the agent worked in.
    pub fn directory(&self) -> Option<&Path> {
        self.header.directory.as_deref().map(Path::new)
    }

    /// Whether the file is a database, which holds other sessions too.
    pub fn is_in_store(&self) -> bool {
        self.container == Container::Store
    }

    /// Whether the file is compressed with zstd.
    pub fn is_compressed(&self) -> bool {
        self.container == Container::CompressedLines
    }

    /// A reader for [`Self::lines`].
    pub fn reader(&self) -> Reader {
        Reader::new(self.agent)
    }

    /// Every line, from the first on. A session in a store reads as its export.
    pub fn lines(&self) -> Result<Lines> {
        let pieces = match self.container {
            Container::Lines | Container::CompressedLines => {
                return Ok(Lines::new(self.input()?, self.max_line_bytes)?);
            }
            Container::Store => store::export(&self.path, self.id())?,
            Container::Document => {
                str::from_utf8(&self.document()?).ok().and_then(document::pieces).context("the file has changed")?
            }
        };
        Ok(Lines(Box::new(pieces.into_iter().map(Ok))))
    }

    /// Gives `visit` the earlier versions of entries that a store keeps. They are not among the lines, and have the
    /// number 0.
    pub fn earlier_versions(&self, visit: &mut dyn FnMut(Line) -> Result<()>) -> Result<()> {
        if self.is_in_store() { store::events(&self.path, self.id(), visit) } else { Ok(()) }
    }

    /// Reads that one line.
    pub fn line(&self, at: LineRef) -> io::Result<Line> {
        let mut file = open_regular(&self.path)?;
        if self.container == Container::Lines && as_utf8(&file)?.marked().is_none() {
            let mut bytes = Vec::new();
            file.seek(SeekFrom::Start(at.offset))?;
            BufReader::new(file.take(at.length)).read_until(b'\n', &mut bytes)?;
            return Ok(Line::new(at, bytes));
        }
        // Offsets count decoded bytes, so any other file cannot be entered in the middle.
        let mut lines = self.lines().map_err(io::Error::other)?.map_while(Result::ok);
        lines.find(|line| line.at == at).ok_or_else(|| io::ErrorKind::UnexpectedEof.into())
    }
}
