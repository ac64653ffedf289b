//! Says where files hold secrets, and never what they are.

mod changes;
mod files;
mod git;
mod source;

use std::collections::HashMap;
use std::fmt::Write as _;
use std::io::{BufRead, BufReader, Read};

use anyhow::{Result, ensure};
use context_gateway::Session;
use context_gateway::session_log::{Unreadable, as_utf8};
use context_gateway::types::{Grade, Judgement, Secret, Sighting};
use serde::Serialize;

use self::changes::Objects;
use self::source::Source;
use crate::arguments::{Scan, Setup};
use crate::content::Content;
use crate::gateway::{self, Gateway};
use crate::terminal::{self, ALARM, DIM, GOOD, count, inert};
use crate::workers::Workers;
use crate::{Exit, sessions};

const FORMAT_VERSION: u32 = 1;
/// A longer file is judged in blocks of whole lines, so that memory does not grow with it.
const BLOCK_BYTES: u64 = 16 << 20;
const SHORT_COMMIT_DIGITS: usize = 10;

/// The JSON form, which `docs/command-line.md` documents.
#[derive(Default, Serialize)]
struct Outcome {
    version: u32,
    files: u64,
    /// How many more files were skipped as no text.
    binary: u64,
    findings: Vec<Located<Found>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    kept: Option<Vec<Located<Kept>>>,
    unreadable: Vec<Unreadable>,
}

#[derive(Serialize)]
struct Located<T> {
    #[serde(skip_serializing_if = "Option::is_none")]
    commit: Option<String>,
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

pub fn run(setup: &Setup, arguments: &Scan) -> Result<Exit> {
    let gateway = &match arguments.paths.as_slice() {
        [folder] if folder.is_dir() => Gateway::open_in(setup, &folder.canonicalize()?)?,
        _ => Gateway::open(setup)?,
    };
    // Without the project's rules, a clean result would be wrong.
    for problem in &gateway.status.config_problems {
        ensure!(!problem.layer_skipped, "{}", gateway::describe(problem));
        terminal::warning(gateway::describe(problem));
    }
    let mut outcome = Outcome { version: FORMAT_VERSION, kept: arguments.explain.then(Vec::new), ..Outcome::default() };
    let objects = Objects::default();
    if arguments.staged {
        scan_all(gateway, &objects.staged(&arguments.paths)?, &mut outcome)?;
    } else if let Some(reference) = &arguments.since {
        scan_all(gateway, &objects.since(reference, &arguments.paths)?, &mut outcome)?;
    } else {
        let files = files::list(&arguments.paths, &mut outcome.unreadable);
        scan_all(gateway, &files, &mut outcome)?;
    }

    outcome.unreadable.iter().for_each(terminal::unreadable);
    let credentials = outcome.credentials().len() as u64;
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
            Ok(Some(sightings)) => outcome.add(&file, source.commit(), sightings),
            Ok(None) => outcome.binary += 1,
            Err(error) => outcome.unreadable.push(Unreadable::new(file, &error)),
        }
    }
    Ok(())
}

/// Each sighting, with its line in the whole file. `None` if the file is no text.
fn scan(session: &mut Session, source: &impl Source, explains: bool) -> Result<Option<Vec<(u64, Sighting)>>> {
    let (Content::Text, text) = Content::of(source.open()?)? else { return Ok(None) };
    let mut sightings = find(session, &source.path_in_project().to_string_lossy(), text, explains)?;
    let earlier_versions = if sightings.is_empty() { Vec::new() } else { source.earlier_versions()? };
    for earlier in earlier_versions {
        let is_added = added_lines(earlier.as_slice(), source.open()?)?;
        sightings.retain(|(line, _)| is_added.get(*line as usize - 1).is_none_or(|is_added| *is_added));
    }
    Ok(Some(sightings))
}

/// For each line of `later`, whether it is new. One that has only moved or been indented is not.
fn added_lines(earlier: impl Read, later: impl Read) -> Result<Vec<bool>> {
    let mut unmatched: HashMap<Vec<u8>, usize> = HashMap::new();
    for line in BufReader::new(as_utf8(earlier)?).split(b'\n') {
        *unmatched.entry(line?.trim_ascii().to_vec()).or_default() += 1;
    }
    let mut is_added = Vec::new();
    for line in BufReader::new(as_utf8(later)?).split(b'\n') {
        let count = unmatched.get_mut(line?.trim_ascii()).filter(|count| **count > 0);
        is_added.push(count.map(|count| *count -= 1).is_none());
    }
    Ok(is_added)
}

fn find(session: &mut Session, path: &str, text: impl Read, explains: bool) -> Result<Vec<(u64, Sighting)>> {
    let mut input = BufReader::new(as_utf8(text)?);
    let (mut sightings, mut lines_before) = (Vec::new(), 0);
    let mut block = Vec::with_capacity(1 << 16);
    loop {
        block.clear();
        let is_last = (input.by_ref().take(BLOCK_BYTES).read_to_end(&mut block)? as u64) < BLOCK_BYTES;
        if !is_last {
            input.by_ref().take(BLOCK_BYTES).read_until(b'\n', &mut block)?;
        }
        let found = session.find_secrets(&block, Some(path), explains)?;
        sightings.extend(found.into_iter().map(|sighting| (lines_before + u64::from(sighting.line), sighting)));
        if is_last {
            return Ok(sightings);
        }
        lines_before += memchr::memchr_iter(b'\n', &block).count() as u64;
    }
}

impl Outcome {
    /// The first place of each in a file, with the number of its repeats there.
    fn credentials(&self) -> Vec<(&Located<Found>, u64)> {
        let (mut firsts, mut positions) = (Vec::<(_, u64)>::new(), HashMap::new());
        for found in self.findings.iter().filter(|found| found.what.is_credential) {
            let key = (&found.commit, &found.file, sessions::id(&found.what.placeholder));
            let position = *positions.entry(key).or_insert(firsts.len());
            match firsts.get_mut(position) {
                Some((_, repeats)) => *repeats += 1,
                None => firsts.push((found, 0)),
            }
        }
        firsts
    }

    fn add(&mut self, file: &str, commit: Option<&str>, sightings: Vec<(u64, Sighting)>) {
        self.files += 1;
        for (line, Sighting { name, verdict, .. }) in sightings {
            let (file, commit) = (file.to_owned(), commit.map(str::to_owned));
            match verdict {
                Judgement::Hidden(Secret { rule, title, grade, placeholder, rotate, .. }) => {
                    let is_credential = grade == Grade::Credential;
                    let what = Found { rule, title, grade: terminal::name(grade), placeholder, rotate, is_credential };
                    self.findings.push(Located { commit, file, line, name, what });
                }
                Judgement::Kept(reason) => {
                    self.kept.get_or_insert_default().push(Located { commit, file, line, name, what: Kept { reason } });
                }
            }
        }
    }
}

/// Examples are listed only with `--explain`.
fn render(outcome: &Outcome) -> String {
    fn start<T>(located: &Located<T>) -> String {
        let name = located.name.as_ref().map(|name| format!(" {name}:")).unwrap_or_default();
        let commit = located.commit.as_ref().map(|id| format!("{id:.SHORT_COMMIT_DIGITS$} ")).unwrap_or_default();
        inert(&format!("{commit}{}:{}:{name}", located.file, located.line))
    }
    let mut text = String::new();
    for (found, repeats) in outcome.credentials() {
        let Found { title, rule, .. } = &found.what;
        let repeats = if repeats > 0 { format!(", and {} below", count(repeats, "repeat")) } else { String::new() };
        let _ = writeln!(text, "{} {ALARM}{}{ALARM:#} [{}]{repeats}", start(found), inert(title), inert(rule));
    }
    if let Some(kept) = &outcome.kept {
        for found in outcome.findings.iter().filter(|found| !found.what.is_credential) {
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
    let examples = match outcome.findings.iter().filter(|found| !found.what.is_credential).count() as u64 {
        0 => String::new(),
        examples if outcome.kept.is_some() => format!(", and {}", count(examples, "example")),
        examples => format!(", and {}, which --explain lists", count(examples, "example")),
    };
    let binary = match outcome.binary {
        0 => String::new(),
        files => format!(". Skipped {}", count(files, "binary file")),
    };
    format!(
        "{style}{}{style:#} in {}{examples}{binary}",
        count(credentials, "credential"),
        count(outcome.files, "file")
    )
}
