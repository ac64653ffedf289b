//! The origin of what a command line prints.

use std::rc::Rc;

use context_gateway_shell::programs::clients::Client;
use context_gateway_shell::programs::printers::{PRINTERS, STORE_LISTINGS};
use context_gateway_shell::programs::text_tools::{ECHOES, QUOTERS, SEARCHERS, SILENT};
use context_gateway_shell::{self as shell, Invocation, Link, Script, Stage};

use super::columns::Columns;
use super::selection::{credential_name, selected};
use super::values::BareValues;
use super::{Origin, label_of, path};
use crate::id::masked;
use crate::workplace::Workplace;

/// How far `sh -c`, `ssh` and `$(…)` are followed into one another.
const MAX_NESTING: usize = 3;
/// A longer command is a program or a document, and names no secret's source in a way that is understood.
const MAX_COMMAND_BYTES: usize = 16 << 10;

pub(super) fn origin(line: &str, folder: &str, workplace: &Workplace) -> Origin {
    let start = masked(&line[..line.floor_char_boundary(MAX_COMMAND_BYTES)]);
    let mut reading = Reading {
        workplace,
        folder: folder.to_owned(),
        printed: Vec::new(),
        secret_files: Vec::new(),
        prints_reply: false,
        prints_other: false,
    };
    reading.line(&start, 0);

    let whole = together(reading.printed);
    let hosts = if reading.prints_reply && !reading.prints_other { Script::of(&start).hosts() } else { Vec::new() };
    Origin {
        label: if whole.file.is_some() { Rc::clone(&whole.label) } else { label_of(line) },
        bare: whole.bare.clone().map(|bare| bare.beside(&start)),
        secret_files: reading.secret_files,
        hosts: hosts.into_iter().map(|host| host.name).collect(),
        generator: shell::prints_generated(&start).then(|| start.as_str().into()),
        ..whole
    }
}

fn together(parts: Vec<Origin>) -> Origin {
    match <[Origin; 1]>::try_from(parts) {
        Ok([only]) => only,
        Err(several) => mixture(&several),
    }
}

/// The origin of several things that are printed one after another.
fn mixture(parts: &[Origin]) -> Origin {
    Origin {
        files: parts.iter().flat_map(|part| part.files.clone()).collect(),
        is_illustration: !parts.is_empty() && parts.iter().all(|part| part.is_illustration),
        bare: parts.iter().find_map(|part| part.bare.clone()).map(BareValues::among_others),
        is_store: parts.iter().any(|part| part.is_store),
        lists_secrets: parts.iter().any(|part| part.lists_secrets),
        columns: parts.iter().find_map(|part| part.columns.clone()),
        sections_from: parts.iter().find_map(|part| part.sections_from.clone()),
        ..Origin::default()
    }
}

struct Reading<'w> {
    workplace: &'w Workplace,
    folder: String,
    /// One for each thing that prints.
    printed: Vec<Origin>,
    secret_files: Vec<Rc<str>>,
    /// It prints what a server answered.
    prints_reply: bool,
    /// It prints something else too, beside its own words.
    prints_other: bool,
}

impl Reading<'_> {
    fn line(&mut self, line: &str, depth: usize) {
        let stages = shell::stages(line);
        // What `$(…)` prints goes to the command around it, and is shown only by one that echoes.
        let mut is_captured = false;
        for pipeline in stages.split_inclusive(|stage| stage.link != Link::Pipe) {
            pipeline.iter().for_each(|stage| self.note_secret_files(stage));
            let Some(last) = pipeline.last() else { continue };
            if !is_captured && last.outputs().all(|output| output.is_of_errors) {
                self.pipeline(pipeline, depth);
            }
            is_captured = last.link == Link::Substitution && !Invocation::of(last).is_among(ECHOES);
        }
    }

    /// Notes the secret files that a command names. A live session reads them in advance. In a stored one they matter
    /// only for a loop such as `for f in secrets/*; do cat $f; done`.
    fn note_secret_files(&mut self, stage: &Stage) {
        if !self.workplace.is_live && !stage.words.iter().take(2).any(|word| word.raw == "for") {
            return;
        }
        for word in stage.words.iter().flat_map(|word| word.raw.split(['"', '\'', '(', ')', '=', '@'])) {
            let file = self.absolute(word);
            if !word.is_empty() && path::secret_name(&file, self.workplace).is_some() {
                self.secret_files.push(file.into());
            }
        }
    }

    fn pipeline(&mut self, stages: &[Stage], depth: usize) {
        let mut flow: Option<Origin> = None;
        // The credential whose lines a search has picked.
        let mut picked = None;
        let mut is_listing = false;
        for stage in stages {
            let invocation = Invocation::of(stage);
            if invocation.program == "cd" {
                self.folder = self.absolute(invocation.arguments.first().map_or("~", String::as_str));
            }
            if invocation.program.is_empty() || invocation.is_among(SILENT) {
                return;
            }
            let mut origin = match flow.take() {
                Some(upstream) if invocation.passes_on() => upstream,
                None if !invocation.summarises() => {
                    self.inner_script(&invocation, depth).unwrap_or_else(|| self.source(stage, &invocation))
                }
                _ => Origin::default(),
            };
            let searched = invocation.is_among(SEARCHERS).then(|| credential_name(&invocation)).flatten();
            is_listing |= invocation.lists();
            picked = searched.or(picked).filter(|_| invocation.passes_on() && !is_listing);
            let is_value = invocation.extracts() && !invocation.takes_first_field();
            let extracted = picked.as_deref().filter(|_| is_value).map(BareValues::of_selection);
            origin.bare = origin.bare.or_else(|| selected(&invocation).filter(|_| !is_listing)).or(extracted);
            origin.is_verbatim &= !invocation.extracts();
            flow = Some(origin);
        }
        self.printed.extend(flow);
    }

    /// What the command line prints that a program hands to a shell, or echoes.
    fn inner_script(&mut self, invocation: &Invocation, depth: usize) -> Option<Origin> {
        let handed = invocation.inner_script().map(|script| (script.text, script.is_remote));
        let echoed = || Some((invocation.echoed_script()?.to_owned(), false));
        let (script, is_remote) = handed.or_else(echoed).filter(|_| depth < MAX_NESTING)?;
        let first = self.printed.len();
        self.line(&script, depth + 1);
        let whole = together(self.printed.split_off(first));
        Some(if is_remote { Origin { file: None, files: Vec::new(), ..whole } } else { whole })
    }

    /// What the first command of a pipeline prints.
    fn source(&mut self, stage: &Stage, invocation: &Invocation) -> Origin {
        let is_client = Client::named(&invocation.program).is_some();
        self.prints_reply |= is_client;
        self.prints_other |= !is_client && !invocation.is_among(ECHOES);
        if let Some(printer) = PRINTERS.iter().find(|printer| invocation.is_like(printer.words)) {
            let name = credential_name(invocation)
                .filter(|name| !printer.words.iter().any(|word| word.contains(name.as_str())));
            return Origin {
                bare: Some(BareValues::of_printer(name.as_deref().unwrap_or(printer.name))),
                ..Origin::default()
            };
        }
        let lists_secrets = STORE_LISTINGS.iter().any(|listing| invocation.is_like(listing));
        let columns = Columns::of(invocation);
        if lists_secrets || columns.is_some() {
            return Origin { lists_secrets, columns, ..Origin::default() };
        }
        if invocation.issues_secret() {
            return Origin { bare: Some(BareValues::of_printer("new secret").among_others()), ..Origin::default() };
        }
        let inputs = stage.redirects.iter().filter(|redirect| redirect.operator == "<");
        let files: Vec<String> =
            invocation.printed_files().into_iter().chain(inputs.map(|input| input.target.text())).collect();
        let of_file = |file: &str| Origin::of_file(&self.absolute(file), self.workplace);
        // As in a loop over a folder.
        let is_variable = |file: &String| file.starts_with('$') && !file.contains('/');
        let mut parts: Vec<Origin> = match files.iter().any(is_variable) {
            true => self.secret_files.iter().map(|file| of_file(file)).collect(),
            false => files.iter().map(|file| of_file(file)).collect(),
        };
        let is_pattern = |file: &String| file.contains(['*', '?']) || is_variable(file);
        let whole = match parts.as_mut_slice() {
            [only] if !files.iter().any(is_pattern) && !invocation.searches_folder() => std::mem::take(only),
            several => Origin {
                sections_from: (invocation.is_among(SEARCHERS) || invocation.is_among(QUOTERS))
                    .then(|| self.folder.clone()),
                ..mixture(several)
            },
        };
        if invocation.is_remote {
            Origin { file: None, files: Vec::new(), sections_from: None, ..whole }
        } else {
            whole
        }
    }

    fn absolute(&self, path: &str) -> String {
        self.workplace.absolute_from(&self.folder, path)
    }
}
