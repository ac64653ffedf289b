//! Follows each placeholder of a command line to where the line takes it.

use std::ops::Range;
use std::rc::Rc;

use context_gateway_shell::programs::interpreters::Language;
use context_gateway_shell::{Command, Host, Script};
use foldhash::HashSet;

use super::change::{Spot, spots};
use super::privacy::{is_published, published_name};
use crate::id::MASK;
use crate::spelling::{Format, Layer, Slot};
use crate::words::{is_name_character, spliced};

/// How many of the places that variables carry values to are examined, since each is read from the start of its code.
const MAX_EXPANSIONS: usize = 256;

/// A command line, the first field of its call.
pub(super) struct ShellCall<'a> {
    pub line: &'a str,
    /// The line with a mark in place of each placeholder: its number between two [`MASK`]s, padded to the same length.
    /// The shell gives a mark no meaning, so it can be traced through variables, pipes and files.
    pub marked: String,
    /// Of the marked line.
    pub script: Script,
    /// By their numbers. One that goes into a message is absent, since it stays as text.
    pub spots: Vec<Option<Spot>>,
}

impl<'a> ShellCall<'a> {
    pub fn of(line: &'a str) -> Self {
        let spots: Vec<Spot> = spots(0, line, 0..line.len()).collect();
        let mark = |(number, spot): (usize, &Spot)| {
            (spot.span.clone(), format!("{MASK}{number:0width$}{MASK}", width = spot.span.len() - 2))
        };
        let marked = spliced(&line.replace(MASK, "_"), spots.iter().enumerate().map(mark));
        let mut call = Self { line, script: Script::of(&marked), marked, spots: spots.into_iter().map(Some).collect() };
        if !call.spots.is_empty() {
            call.trace();
        }
        call
    }

    /// `text` with each mark as the placeholder that it stands for, and the spots of those. Nothing if one is a message's.
    pub fn unmarked(&self, text: &str) -> Option<(String, Vec<Spot>)> {
        let spots: Vec<Spot> = marks(text).map(|(_, number)| self.spots.get(number)?.clone()).collect::<Option<_>>()?;
        let placeholders = marks(text).zip(&spots).map(|((span, _), spot)| (span, spot.placeholder.clone()));
        Some((spliced(text, placeholders), spots))
    }

    fn trace(&mut self) {
        let commands = &self.script.commands;
        let messages = numbers(commands.iter().flat_map(Command::messages));
        let bodies = numbers(commands.iter().flat_map(Command::bodies));
        let written = numbers(
            commands
                .iter()
                .filter(|command| command.outputs.iter().any(|output| output.path.is_some()))
                .map(|command| command.printed.as_str()),
        );
        let handed_on = numbers(commands.iter().filter(|command| !command.is_text_tool()).flat_map(texts));
        let (command, hosts): (Rc<str>, Rc<[Host]>) = (self.line.into(), self.script.hosts().into());
        for (number, slot) in self.spots.iter_mut().enumerate() {
            slot.take_if(|_| messages.contains(&number));
            let Some(Spot { route, .. }) = slot else { continue };
            route.command = Some(Rc::clone(&command));
            route.is_in_body = bodies.contains(&number);
            // A value that only goes into a file is judged by that file.
            if handed_on.contains(&number) || !written.contains(&number) {
                route.hosts = Rc::clone(&hosts);
            }
        }
        for (number, name) in commands.iter().flat_map(published_names) {
            if let Some(Some(spot)) = self.spots.get_mut(number) {
                spot.route.published_name = Some(name.to_owned());
            }
        }
        for (number, slot) in commands.iter().flat_map(expansions).take(MAX_EXPANSIONS) {
            if let Some(Some(spot)) = self.spots.get_mut(number) {
                spot.route.expansions.push(slot);
            }
        }
    }
}

/// Each mark in `text`, with its number.
pub(super) fn marks(text: &str) -> impl Iterator<Item = (Range<usize>, usize)> {
    let mut masks = text.match_indices(MASK).map(|(at, _)| at).peekable();
    std::iter::from_fn(move || {
        loop {
            let (start, end) = (masks.next()?, *masks.peek()?);
            if let Ok(number) = text[start + 1..end].parse() {
                return masks.next().map(|_| (start..end + 1, number));
            }
        }
    })
}

/// The numbers of the marks in these texts.
pub(super) fn numbers<'t>(texts: impl IntoIterator<Item = &'t str>) -> HashSet<usize> {
    texts.into_iter().flat_map(marks).map(|(_, number)| number).collect()
}

/// All that a command is given, but for a command line, whose own commands are given that.
fn texts(command: &Command) -> impl Iterator<Item = &str> {
    let code = command.code.iter().filter(|(language, _)| *language != Language::Shell).map(|(_, code)| code);
    command
        .invocation
        .lead
        .iter()
        .chain(&command.invocation.arguments)
        .chain([&command.input])
        .chain(code)
        .map(String::as_str)
}

/// The marks that a command gives a name which bundlers publish, with that name.
fn published_names(command: &Command) -> impl Iterator<Item = (usize, &str)> {
    // As in `vercel env add NAME`.
    let is_name = |word: &&str| !command.is_text_tool() && is_published(word) && word.chars().all(is_name_character);
    let operand = command.invocation.arguments.iter().map(String::as_str).find(is_name);
    texts(command).chain([command.printed.as_str()]).flat_map(move |text| {
        let name = move |at: usize| published_name(&text[..at]).map(|(name, _)| name).or(operand);
        marks(text).filter_map(move |(span, number)| Some((number, name(span.start)?)))
    })
}

/// The slots in a command's code, and in the lines that it echoes into a file, that a variable fills with a value.
fn expansions(command: &Command) -> impl Iterator<Item = (usize, Slot)> {
    let typed = numbers([command.typed.as_str()]);
    let carried = move |text: &str| -> Vec<_> {
        marks(text).filter(|(_, number)| !typed.contains(number)).take(MAX_EXPANSIONS).collect()
    };
    let mut slots = Vec::new();
    for (language, code) in command.code.iter().filter(|(language, _)| *language != Language::Pattern) {
        slots.extend(
            carried(code)
                .into_iter()
                .map(|(span, number)| (number, Slot::in_code(*language, &code[..span.start], &code[span.end..]))),
        );
    }
    if command.splits_input() {
        let split = Slot::default().within(&[Layer::Without("\"' \\")]);
        slots.extend(carried(&command.input).into_iter().map(|(_, number)| (number, split.clone())));
    }
    if let Some((output, text)) = command.outputs.first().zip(command.own_text()) {
        let format = Format::of_file(&output.name);
        slots.extend(
            carried(&text)
                .into_iter()
                .map(|(span, number)| (number, Slot::between(format, &text[..span.start], &text[span.end..]))),
        );
    }
    slots.into_iter()
}
