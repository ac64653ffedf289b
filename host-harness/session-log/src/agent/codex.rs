//! Codex: a rollout has one item on each line, after a header. Only `response_item` is what the model sees.

use std::fs;
use std::path::{Path, PathBuf};

use context_gateway_json_edit::{self as json, Node};

use super::{Format, Header, Memory, expand_tilde, usual_places, variable};
use crate::entry::count;
use crate::{Call, Entry, EntryKind, Link, Output, OutputPart, Usage};

pub(super) const FORMAT: Format = Format { header, read, session_places: usual_places };

/// How the messages begin that Codex writes in the user's name.
const CONTEXT_OPENINGS: &[&str] = &[
    "# AGENTS.md",
    "<environment_context>",
    "<user_instructions>",
    "<turn_aborted>",
    "<recommended_plugins>",
    "<subagent_notification>",
];

/// Where the Codex of this home keeps its databases.
pub(crate) fn database_folder(home: &Path, is_configured: bool) -> PathBuf {
    let config = fs::read_to_string(home.join("config.toml")).ok().and_then(|text| text.parse::<toml::Table>().ok());
    let setting = config.and_then(|config| config.get("sqlite_home")?.as_str().map(expand_tilde));
    let folder = setting.or_else(|| variable("CODEX_SQLITE_HOME").filter(|_| is_configured));
    home.join(folder.unwrap_or_default())
}

fn header(entry: Node, _: &Path) -> Option<Header> {
    let payload = entry.get("payload");
    (matches!(entry.text("type"), "session_meta" | "response_item" | "event_msg") && payload.is_object())
        .then(|| Header { id: payload.text("id").to_owned(), directory: payload.string("cwd"), refusal: None })
}

/// What the earlier lines of a rollout said.
#[derive(Default)]
pub(super) struct Thread {
    id: Option<String>,
    is_fork: bool,
    /// The lines are a copy of the history of the thread that this one was forked from.
    is_inheriting: bool,
    /// Newer versions record each request's usage in a line of its own, and repeat it in an event.
    has_usage_records: bool,
    /// The thread's usage so far, as JSON.
    total: String,
}

impl Thread {
    /// A copied history begins with its own header, and ends at the first turn that is younger than the fork. Ids are
    /// UUIDs of version 7, which sort by time.
    fn follow(&mut self, kind: &str, item: Node) {
        match (kind, &self.id) {
            ("session_meta", None) => (self.id, self.is_fork) = (item.string("id"), item.has("forked_from_id")),
            ("session_meta", Some(id)) => {
                self.is_inheriting |= std::mem::take(&mut self.is_fork) && item.text("id") != id
            }
            (_, Some(id)) if kind == "turn_context" || item.text("type") == "task_started" => {
                self.is_inheriting &= item.get("turn_id").as_str().is_some_and(|turn| turn < id.as_str());
            }
            _ => {}
        }
    }

    fn usage(&mut self, kind: &str, item: Node) -> Option<Usage> {
        self.has_usage_records |= kind == "token_usage_record";
        let (counts, total) = match (kind, item.text("type")) {
            ("token_usage_record", _) => (item.member("usage")?, item.get("thread_token_usage")),
            ("event_msg", "token_count") if !self.has_usage_records => {
                (item.get("info").member("last_token_usage")?, item.get("info").get("total_token_usage"))
            }
            _ => return None,
        };
        // The event comes again whenever a rate limit changes, with the same total.
        if std::mem::replace(&mut self.total, total.to_json()) == self.total && total.is_object() {
            return None;
        }
        let (cache_read, cache_write) =
            (count(counts, "cached_input_tokens"), count(counts, "cache_write_input_tokens"));
        Some(Usage {
            request: format!("{} {}", self.id.as_deref().unwrap_or_default(), self.total),
            input: count(counts, "input_tokens").saturating_sub(cache_read + cache_write),
            cache_write,
            cache_read,
            output: count(counts, "output_tokens"),
            is_foreign: false,
        })
    }
}

fn read(Memory { thread, .. }: &mut Memory, line: Node) -> Entry {
    let item = line.get("payload");
    thread.follow(line.text("type"), item);
    let mut entry = Entry {
        timestamp: line.string("timestamp"),
        usage: thread.usage(line.text("type"), item),
        is_inherited: thread.is_inheriting,
        ..Entry::default()
    };
    match (line.text("type"), item.text("type")) {
        ("compacted", _) => {
            (entry.kind, entry.first_kept) = (EntryKind::Summary, Some(Link::Itself));
            entry.add_text(item.text("message"));
        }
        ("event_msg" | "world_state" | "turn_context", _) => entry.is_copy = true,
        ("response_item", "message") => read_message(item, &mut entry),
        ("response_item", "additional_tools") => {
            entry.kind = EntryKind::System;
            entry.visible.text = item.json("tools").map_or(0, |tools| tools.len() as u64);
        }
        ("response_item", "reasoning") => {
            entry.kind = EntryKind::Assistant;
            let parts = item.get("summary").elements().chain(item.get("content").elements());
            entry.visible.reasoning = parts.map(|part| part.text("text").len() as u64).sum();
        }
        ("response_item", kind) if kind.ends_with("_call") && item.has("call_id") => {
            (entry.kind, entry.ends_turn) = (EntryKind::Assistant, true);
            entry.add_call(call(item));
        }
        ("response_item", kind) if kind.ends_with("_call_output") => entry.add_output(output(item)),
        _ => {}
    }
    entry
}

fn read_message(item: Node, entry: &mut Entry) {
    OutputPart::all(item.get("content")).into_iter().for_each(|part| entry.add_part(part));
    entry.kind = match item.text("role") {
        "assistant" => EntryKind::Assistant,
        "user" if entry.text.starts_with("<user_shell_command>") => EntryKind::BashExecution,
        "user" if !CONTEXT_OPENINGS.iter().any(|opening| entry.text.starts_with(opening)) => EntryKind::User,
        _ => EntryKind::System,
    };
    entry.ends_turn = entry.kind == EntryKind::Assistant;
}

/// A function has its arguments as JSON in a string. A custom tool has one text, which may be a script.
fn call(item: Node) -> Call {
    let with_arguments = |arguments: Node| {
        let last_word = || arguments.get("command").elements().last()?.as_str().map(str::to_owned);
        let call = Call::new(item.text("call_id"), item.text("name"), arguments);
        Call { command: call.command.clone().or_else(|| arguments.string("cmd")).or_else(last_word), ..call }
    };
    json::read(item.text("arguments"), with_arguments).unwrap_or_else(|_| {
        let input = if item.has("input") { item.get("input") } else { item.get("action") };
        let call = with_arguments(input);
        Call { command: call.command.clone().or_else(|| command_in_script(input.as_str()?)), ..call }
    })
}

/// The command of a script that runs just one, as in `tools.exec_command({cmd: "ls"})`.
fn command_in_script(script: &str) -> Option<String> {
    let (_, rest) = script.split_once("tools.exec_command(").filter(|(_, rest)| !rest.contains("tools."))?;
    let literal = rest.split_once("cmd")?.1.trim_start_matches(['"', ':', ' ']);
    let start = rest.len() - literal.len() - 1;
    serde_json::Deserializer::from_str(&rest[start..]).into_iter().next()?.ok()
}

fn output(item: Node) -> Output {
    let parts = OutputPart::all(item.get("output"));
    let mut output = Output { call_id: item.text("call_id").to_owned(), parts, ..Output::default() };
    output.is_error = output.shows_failure(&["Process exited with code ", "Exit code: "]);
    // A script prints what a command returned as JSON.
    for part in &mut output.parts {
        let unwrap = |run: Node| run.get("exit_code").as_number().zip(run.string("output"));
        if let OutputPart::Text(text) = part
            && text.starts_with('{')
            && let Ok(Some((status, printed))) = json::read(text, unwrap)
        {
            output.is_error |= status != 0.0;
            *text = printed;
        }
    }
    output
}
