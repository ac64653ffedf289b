//! The Pi coding agent.

use super::{Agent, Folder, Role};
use crate::api::Place::*;
use crate::api::{labels, row};

pub(super) const AGENT: Agent = Agent {
    name: "pi",
    title: "Pi",
    tools: &[
        ("read", Role::Read { path: "path" }),
        ("grep", Role::Search { pattern: "pattern" }),
        ("bash shell", Role::Shell { command: "command" }),
        ("write", Role::Write { path: "path", content: "content" }),
        ("edit multiedit", Role::Edit { path: "path", old: "oldText", new: "newText" }),
        ("codemode", Role::Script { code: "code" }),
    ],
    log_rows: &[
        labels(Record, &["type", "id", "parentId", "timestamp", "firstKeptEntryId", "fromId", "targetId"]),
        row(Record, &["message", "systemMessage", "replacement"], Message),
        row(Record, &["retainedTail"], Messages).log_only(),
        row(Record, &["content"], Parts),
        row(Record, &["summary"], Free),
        row(Record, &["data"], State).of_type(&["custom"]).log_only(),
        labels(Message, &["api", "provider", "model", "responseId", "stopReason"]),
        row(Message, &["details", "nestedCalls", "errorMessage"], Free).log_only(),
        row(Part, &["arguments"], Arguments).of_type(&["toolCall"]).by_model(),
        row(Part, &["name"], Opaque).of_type(&["toolCall"]).by_model(),
        // Pi's own API sends the stored messages.
        row(Payload, &["context"], Payload),
    ],
    log_calls: &[],
    log_commands: &[("role", "bashExecution", "command")],
    scripts_see_secrets: false,
    folder: Folder { variable: ("PI_CODING_AGENT_DIR", ""), below_home: ".pi/agent" },
    credential_files: &["auth.json", "mcp-auth.json", "models.json", "mcp.json"],
    uncovered: &[
        "Live output on the screen stays raw.",
        "Lines that a session already held are not rewritten. They are redacted in requests.",
        "State that other extensions save in the session is stored as given. It is never sent.",
        "Model calls made by other extensions, and the summary for a bug report, are not checked.",
        "What an extension that loads later adds to a request is not checked.",
    ],
};
