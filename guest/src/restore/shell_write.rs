//! Reads the commands that do nothing but put their own text into a file: `echo`, `printf`, and a here-document for
//! `cat`, `tee` or `apply_patch`.

use std::ops::Range;

use context_gateway_shell::{self as shell, Link, Stage, unquote};

use super::change::{Change, Draft, Hunk, spots};
use super::patch;
use crate::id::{MASK, masked, placeholders};
use crate::spelling::{Layer, quoting_layer};

/// Past this many, working out each one's quotes would take quadratic time.
const MAX_QUOTED_SPOTS: usize = 2000;

/// The changes that a command line, the first field, makes when it runs in `folder`.
pub(super) fn changes(line: &str, folder: &str) -> Vec<Change> {
    let script = masked(line);
    let stages = shell::stages(&script);
    let reader = Reader { line, script: &script, stages: &stages };
    let mut folder = Some(folder.to_owned());
    let mut changes = Vec::new();
    for pipeline in stages.split_inclusive(|stage| stage.link != Link::Pipe) {
        if pipeline.iter().any(|stage| matches!(stage.program(), "cd" | "pushd" | "popd")) {
            // Only after `cd DIR &&` at the very start is it certain where the rest runs.
            let target = pipeline[0].arguments().first().and_then(|word| literal(word.raw));
            let is_certain =
                pipeline[0].words.first().is_some_and(|word| word.start == 0) && pipeline[0].link == Link::And;
            folder = folder.zip(target.filter(|_| is_certain)).map(|(folder, target)| joined(&folder, &target));
        }
        let Some(folder) = &folder else { break };
        changes.extend(reader.changes(pipeline).unwrap_or_default().into_iter().map(|change| Change {
            path: joined(folder, &change.path),
            moves_to: change.moves_to.as_ref().map(|path| joined(folder, path)),
            ..change
        }));
    }
    changes
}

struct Reader<'a> {
    line: &'a str,
    /// The same with its placeholders masked, from which the stages are.
    script: &'a str,
    stages: &'a [Stage<'a>],
}

impl Reader<'_> {
    fn changes(&self, pipeline: &[Stage]) -> Option<Vec<Change>> {
        let (source, sink) = match pipeline {
            [only] => (only, only),
            [source, sink] if sink.program() == "tee" && source.outputs().next().is_none() => (source, sink),
            _ => return None,
        };
        if source.program() == "apply_patch" {
            let document = source.here_document.as_ref().filter(|document| !document.expands)?;
            return Some(patch::changes(self.line, document.body.clone()));
        }
        let (path, overwrites) = target(sink)?;
        let new = match (source.program(), &source.here_document) {
            ("echo", _) => self.echoed(source)?,
            ("printf", _) => self.formatted(source)?,
            ("cat" | "tee", Some(document)) if source.program() == "tee" || source.arguments().is_empty() => {
                let body = &self.line[document.body.clone()];
                let runs_command = document.expands && (body.contains("$(") || body.contains('`'));
                self.draft(document.body.clone(), body, None).filter(|_| !runs_command)?
            }
            _ => return None,
        };
        Some(vec![Change { path, overwrites, hunks: vec![Hunk { old: Draft::default(), new }], ..Change::default() }])
    }

    fn echoed(&self, stage: &Stage) -> Option<Draft> {
        let mut words = stage.arguments().iter().skip_while(|word| matches!(word.raw, "-n" | "-e" | "-E")).peekable();
        let span = words.peek()?.start..stage.words.last()?.span().end;
        let text = words.map(|word| self.word(word.span())).collect::<Option<Vec<_>>>()?.join(" ");
        // Some shells' `echo` takes escapes.
        self.draft(span, &format!("{}\n", text.replace("\\n", "\n")), Some(Layer::Without("\\")))
    }

    fn formatted(&self, stage: &Stage) -> Option<Draft> {
        let (format, values) = stage.arguments().split_first()?;
        let template = self.word(format.span())?.replace("\\n", "\n");
        let pieces: Vec<&str> = template.split("%s").collect();
        let is_in_format = format.raw.contains(MASK);
        if pieces.iter().any(|piece| piece.contains('%'))
            || (is_in_format && !values.is_empty())
            || (pieces.len() == 1) != values.is_empty()
        {
            return None;
        }
        let mut text = if values.is_empty() { template.clone() } else { String::new() };
        for round in values.chunks((pieces.len() - 1).max(1)) {
            for (at, piece) in pieces.iter().enumerate() {
                text.push_str(piece);
                text.push_str(&round.get(at).map_or(Some(String::new()), |word| self.word(word.span()))?);
            }
        }
        self.draft(format.start..stage.words.last()?.span().end, &text, is_in_format.then_some(Layer::Without("\\%")))
    }

    /// Gives nothing for a word that runs a command.
    fn word(&self, span: Range<usize>) -> Option<String> {
        Some(unquote(&self.line[span])).filter(|word| !word.nests).map(|word| word.text)
    }

    /// `text` is what becomes of `span` of the line, under the program's own `layer`.
    fn draft(&self, span: Range<usize>, text: &str, layer: Option<Layer>) -> Option<Draft> {
        let mut spots: Vec<_> = spots(0, self.line, span).collect();
        if spots.len() > MAX_QUOTED_SPOTS
            || !spots.iter().map(|spot| spot.id).eq(placeholders(text.as_bytes()).map(|found| found.id))
        {
            return None;
        }
        for spot in &mut spots {
            spot.outer = layer.into_iter().chain([quoting_layer(self.script, self.stages, spot.span.start)?]).collect();
        }
        Some(Draft { text: text.to_owned(), spots })
    }
}

/// The one file that a stage writes, and whether it replaces what is there.
fn target(stage: &Stage) -> Option<(String, bool)> {
    let is_tee = stage.program() == "tee";
    let appends = stage.arguments().iter().any(|word| matches!(word.raw, "-a" | "--append"));
    let operands =
        stage.arguments().iter().filter(|word| is_tee && !word.raw.starts_with('-')).map(|word| (word.raw, !appends));
    let redirected = stage.outputs().map(|output| (output.target.raw, output.operator == ">"));
    let mut targets = operands.chain(redirected).filter(|(path, _)| *path != "/dev/null");
    let (path, overwrites) = targets.next()?;
    Some((literal(path)?, overwrites)).filter(|_| targets.next().is_none() && stage.link != Link::Substitution)
}

fn literal(raw: &str) -> Option<String> {
    let is_plain =
        |text: &String| !text.is_empty() && !text.contains([MASK, '*', '?', '{']) && !text.starts_with(['-', '@']);
    Some(unquote(raw)).filter(|word| !word.expands).map(|word| word.text).filter(is_plain)
}

fn joined(folder: &str, path: &str) -> String {
    if folder.is_empty() || path.starts_with(['/', '~']) { path.to_owned() } else { format!("{folder}/{path}") }
}
