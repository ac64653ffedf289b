//! Codex runs no hook for `write_stdin`, which types into a running command. A placeholder would be typed as it is,
//! perhaps over a secret in a file. So such a call is made to fail, in the reply that carries it.

use std::mem;

use context_gateway_json_edit::{self as json_edit, Action, Edit, Fields, quote};
use futures_util::stream::try_unfold;
use http_body_util::BodyExt;
use memchr::{memmem, memrchr};
use reqwest::Body;
use serde_json::json;

use crate::run::guard::{Guard, SharedGuard};

const TOOL: &str = "write_stdin";
const DATA: &[u8] = b"data:";
const REFUSAL: &str = "Context Gateway refused this call, and nothing was run: a placeholder cannot be restored in \
    write_stdin. Put it in a command or a patch instead, and call write_stdin on its own.";

/// The same stream of events, with such calls changed. Only an unfinished line of data is ever held back.
pub fn watch(reply: Body, guard: SharedGuard) -> Body {
    Body::wrap_stream(try_unfold((Some(reply), Vec::new(), guard), async |(reply, mut held, guard)| {
        let Some(mut reply) = reply else { return Ok(None) };
        let Some(frame) = reply.frame().await else { return Ok(Some((held, (None, Vec::new(), guard)))) };
        let (chunk, before) = (frame?.into_data().unwrap_or_default(), held.len());
        held.extend_from_slice(&chunk);

        let last_line = memrchr(b'\n', &chunk).map_or(0, |end| before + end + 1);
        let may_be_data = held[last_line..].iter().zip(DATA).all(|(byte, expected)| byte == expected);
        let mut lines = if may_be_data { held.drain(..last_line).collect() } else { mem::take(&mut held) };
        if memmem::find(&lines, TOOL.as_bytes()).is_some() {
            lines = guard.with(move |guard| check_lines(guard, &lines)).await?;
        }
        anyhow::Ok(Some((lines, (Some(reply), held, guard))))
    }))
}

fn check_lines(guard: &mut Guard, lines: &[u8]) -> Vec<u8> {
    let mut checked = Vec::with_capacity(lines.len());
    for line in lines.split_inclusive(|&byte| byte == b'\n') {
        let event = line.strip_prefix(DATA).and_then(|event| str::from_utf8(event).ok());
        match event.and_then(|event| made_to_fail(guard, event)) {
            Some(event) => checked.extend([DATA, event.as_bytes()].concat()),
            None => checked.extend_from_slice(line),
        }
    }
    checked
}

/// Rewrites the finished item, the only event that Codex acts on, so that it fails with the refusal as its error. A
/// direct call gets an invalid `session_id`, and a script gets a `throw`.
fn made_to_fail(guard: &mut Guard, event: &str) -> Option<String> {
    let item = Fields::parse(event).filter(|event| event.is("type", "response.output_item.done"))?.object("item")?;
    let (field, text, failing) = if item.is("name", TOOL) {
        let arguments = item.text("arguments")?;
        let failing = json_edit::apply(&arguments, &[Edit::at(["session_id"], Action::set_string(REFUSAL))]).ok()?;
        ("arguments", Fields::parse(&arguments)?.text("chars")?, failing)
    } else {
        let script = item.text("input").filter(|script| item.is("name", "exec") && script.contains(TOOL))?;
        let failing = format!("throw new Error({});\n{script}", quote(REFUSAL));
        ("input", script, failing)
    };
    if guard.runs_as_it_is(TOOL, json!({ "chars": text }).to_string()) {
        return None;
    }
    json_edit::apply(event, &[Edit::at(["item", field], Action::set_string(&failing))]).ok()
}
