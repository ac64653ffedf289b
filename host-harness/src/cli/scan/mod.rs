//! Says where files hold secrets, and never what they are.

mod files;
mod staged;

use std::fmt::Write as _;
use std::io::{BufRead, BufReader, Read};
use std::path::Path;

use anyhow::Result;
use context_gateway::Session;
use context_gateway::session_log::{Unreadable, as_utf8};
use context_gateway::types::{Grade, Judgement, Secret, Sighting};
use serde::Serialize;

use crate::Exit;
use crate::arguments::Scan;
use crate::gateway::Gateway;
use crate::terminal::{self, ALARM, DIM, GOOD, count, inert};
use crate::workers::Workers;

const FORMAT_VERSION: u32 = 1;
/// A longer file is judged in blocks of whole lines, so that memory does not grow with it.
const BLOCK_BYTES: u64 = 16 << 20;

/// The JSON form, which `docs/command-line.md` documents.
#[derive(Default, Serialize)]
struct Outcome {
    version: u32,
    files: u64,
    findings: Vec<Located<Found>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    kept: Option<Vec<Located<Kept>>>,
    unreadable: Vec<Unreadable>,
}

#[derive(Serialize)]
struct Located<T> {
    file: String,
    line: u64,
    name: Option<String>,
    #[serde(flatten)]
    what: T,
}

#[derive(Serialize)]
struct Found {
    rule: String,
    title: String,
    grade: String,
    placeholder: String,
    rotate: Option<String>,
    #[serde(skip)]
    is_credential: bool,
}

#[derive(Serialize)]
struct Kept {
    reason: String,
}

/// Something to scan, and what to call it.
trait Source: Sync {
    fn path(&self) -> &Path;
    fn open(&self) -> Result<impl Read>;
}

pub fn run(gateway: &Gateway, arguments: &Scan) -> Result<Exit> {
    let mut outcome = Outcome { version: FORMAT_VERSION, kept: arguments.explain.then(Vec::new), ..Outcome::default() };
    if arguments.staged {
        scan_all(gateway, &staged::list(&arguments.paths)?, &mut outcome)?;
    } else {
        let files = files::list(&arguments.paths, &mut outcome.unreadable);
        scan_all(gateway, &files, &mut outcome)?;
    }

    outcome.unreadable.iter().for_each(terminal::unreadable);
    let credentials = outcome.findings.iter().filter(|finding| finding.what.is_credential).count() as u64;
    if arguments.json {
        terminal::print_json(&outcome)?;
    } else {
        terminal::print(&render(&outcome))?;
        terminal::note(tally(&outcome, credentials));
    }
    Ok(match credentials {
        _ if !outcome.unreadable.is_empty() => Exit::Error,
        0 => Exit::Done,
        _ => Exit::SecretsFound,
    })
}

fn scan_all(gateway: &Gateway, sources: &[impl Source], outcome: &mut Outcome) -> Result<()> {
    let explains = outcome.kept.is_some();
    let mut workers = Workers::open(sources.len(), || gateway.session())?;
    let answers = workers.map("Scanning", sources, |session, source| scan(session, source, explains));
    for (source, answer) in sources.iter().zip(answers) {
        let file = source.path().display().to_string();
        match answer {
            Ok(sightings) => outcome.add(&file, sightings),
            Err(error) => outcome.unreadable.push(Unreadable::new(file, &error)),
        }
    }
    Ok(())
}

/// Each sighting, with its line in the whole file.
fn scan(session: &mut Session, source: &impl Source, explains: bool) -> Result<Vec<(u64, Sighting)>> {
    let path = source.path().to_string_lossy();
    let mut input = BufReader::new(as_utf8(source.open()?)?);
    let (mut sightings, mut lines_before) = (Vec::new(), 0);
    let mut block = Vec::with_capacity(1 << 16);
    loop {
        block.clear();
        let is_last = (input.by_ref().take(BLOCK_BYTES).read_to_end(&mut block)? as u64) < BLOCK_BYTES;
        if !is_last {
            input.by_ref().take(BLOCK_BYTES).read_until(b'\n', &mut block)?;
        }
        let found = session.find_secrets(&block, Some(&path), explains)?;
        sightings.extend(found.into_iter().map(|sighting| (lines_before + u64::from(sighting.line), sighting)));
        if is_last {
            return Ok(sightings);
        }
        lines_before += memchr::memchr_iter(b'\n', &block).count() as u64;
    }
}

impl Outcome {
    fn add(&mut self, file: &str, sightings: Vec<(u64, Sighting)>) {
        self.files += 1;
        for (line, Sighting { name, verdict, .. }) in sightings {
            let file = file.to_owned();
            match verdict {
                Judgement::Hidden(Secret { rule, title, grade, placeholder, rotate, .. }) => {
                    let is_credential = grade == Grade::Credential;
                    let what = Found { rule, title, grade: terminal::name(grade), placeholder, rotate, is_credential };
                    self.findings.push(Located { file, line, name, what });
                }
                Judgement::Kept(reason) => {
                    self.kept.get_or_insert_default().push(Located { file, line, name, what: Kept { reason } });
                }
            }
        }
    }
}

/// Examples are listed only with `--explain`.
fn render(outcome: &Outcome) -> String {
    fn start<T>(located: &Located<T>) -> String {
        let name = located.name.as_ref().map(|name| format!(" {name}:")).unwrap_or_default();
        inert(&format!("{}:{}:{name}", located.file, located.line))
    }
    let mut text = String::new();
    let (credentials, examples): (Vec<_>, _) = outcome.findings.iter().partition(|found| found.what.is_credential);
    for found in credentials {
        let Found { title, rule, .. } = &found.what;
        let _ = writeln!(text, "{} {ALARM}{}{ALARM:#} [{}]", start(found), inert(title), inert(rule));
    }
    if let Some(kept) = &outcome.kept {
        for found in examples {
            let _ = writeln!(text, "{DIM}{} example [{}]{DIM:#}", start(found), inert(&found.what.rule));
        }
        for kept in kept {
            let _ = writeln!(text, "{DIM}{} kept [{}]{DIM:#}", start(kept), inert(&kept.what.reason));
        }
    }
    text
}

fn tally(outcome: &Outcome, credentials: u64) -> String {
    let style = if credentials == 0 { GOOD } else { ALARM };
    let examples = match outcome.findings.len() as u64 - credentials {
        0 => String::new(),
        examples if outcome.kept.is_some() => format!(", and {}", count(examples, "example")),
        examples => format!(", and {}, which --explain lists", count(examples, "example")),
    };
    format!("{style}{}{style:#} in {}{examples}", count(credentials, "credential"), count(outcome.files, "file"))
}
