//! Codex's hooks. They are MCP tool calls, because only those can put a question to the user.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use context_gateway::types::{Answer, ToolCall};
use context_gateway::{Permission, Progress, Review};
use serde_json::{Map, Value, json};
use tokio::sync::Mutex;

use super::probe::ReportedSettings;
use super::{Override, question};
use crate::run::guard::{Guard, NoticeChannel, SharedGuard};
use crate::run::mcp::{Caller, Tools};

const SERVER: &str = "context-gateway";
const COMMAND: &str = "context-gateway";
const SHELL: &str = "Bash";
const FOLDER: &str = "workdir";

const CALL: &str = "PreToolUse";
const CALL_END: &str = "PostToolUse";
const SESSION: &str = "SessionStart";
const SUBAGENT: &str = "SubagentStart";
const PROMPT: &str = "UserPromptSubmit";
const TURN_END: &str = "Stop";

/// Each event, which is also the name of its tool, with the fields that it needs.
const EVENTS: [(&str, &[&str]); 6] = [
    (CALL, &["tool_use_id", "tool_name", "tool_input", "cwd"]),
    (CALL_END, &["tool_use_id"]),
    (SESSION, &[]),
    (SUBAGENT, &[]),
    (PROMPT, &["prompt"]),
    (TURN_END, &[]),
];

/// The events to hook. Those that serve commands and notices are left out when there is no interface.
fn events(channel: NoticeChannel) -> impl Iterator<Item = (&'static str, &'static [&'static str])> {
    EVENTS
        .into_iter()
        .filter(move |(event, _)| channel == NoticeChannel::Interface || ![PROMPT, TURN_END].contains(event))
}

/// The settings that switch hooks on and add ours.
pub fn definitions(channel: NoticeChannel) -> Vec<Override> {
    let define = |(event, fields): (&str, &[&str])| {
        let input: Map<_, _> = fields.iter().map(|field| (field.to_string(), json!(format!("${{{field}}}")))).collect();
        let mut hook = json!({ "type": "mcp_tool", "server": SERVER, "tool": event, "input": input });
        if event == CALL {
            // Without this, a call whose hook fails runs as it is, and writes a placeholder over a secret.
            hook["onFailure"] = json!("block");
        }
        (format!("hooks.{event}"), json!([{ "hooks": [hook] }]))
    };
    events(channel).map(define).chain([("features.hooks".to_owned(), json!(true))]).collect()
}

/// The setting that trusts our hooks for this run. Fails if Codex would not run them, or not stop when one fails.
pub fn trust(reported: &ReportedSettings, channel: NoticeChannel) -> Result<Override> {
    let ours = reported.hooks.iter().filter(|hook| hook["source"] == "sessionFlags" && hook["server"] == SERVER);
    let state = |hook: &Value| {
        Some((
            hook["key"].as_str()?.to_owned(),
            json!({ "trusted_hash": hook["currentHash"].as_str()?, "enabled": true }),
        ))
    };
    let states: Map<_, _> = ours.filter_map(state).collect();
    ensure!(
        states.len() == events(channel).count()
            && reported.config["hooks"][CALL][0]["hooks"][0]["onFailure"] == "block",
        "cannot protect Codex {}: it would not run the hook that puts secrets back, so placeholders would be written \
         over them. Update Codex, or have its managed settings allow hooks",
        reported.version
    );
    Ok(("hooks.state".to_owned(), states.into()))
}

/// The setting that registers our MCP server. It is `required`, so no session starts without it.
pub fn server(url: &str, token_variable: &str) -> Override {
    let server = json!({ "url": url, "bearer_token_env_var": token_variable, "enabled": true, "required": true });
    (format!("mcp_servers.{SERVER}"), server)
}

pub struct Hooks {
    pub guard: SharedGuard,
    pub is_in_terminal: bool,
    /// Held while a question is open, and until its answer has taken effect.
    pub asking: Mutex<()>,
}

impl Tools for Hooks {
    async fn call(&self, event: &str, input: Value, caller: &Caller) -> Result<String> {
        let mut output = match event {
            CALL => self.review(&input, caller).await?,
            CALL_END => {
                // Its result comes in a request, and is judged there.
                let id = input["tool_use_id"].as_str().unwrap_or_default().to_owned();
                for_model(event, self.guard.with(move |guard| guard.end_call(&id)).await?)
            }
            SESSION | SUBAGENT => for_model(event, self.guard.with(|guard| guard.placeholder_note.clone()).await?),
            PROMPT => {
                self.guard.with(Guard::end_all_calls).await?;
                self.command(input["prompt"].as_str().unwrap_or_default()).await?
            }
            TURN_END => self.guard.with(Guard::end_all_calls).await.map(|()| json!({}))?,
            _ => bail!("no such hook"),
        };
        let notices = self.guard.with(Guard::take_notices).await?;
        if !notices.is_empty() {
            output["systemMessage"] = json!(as_typed(&notices.join("\n")));
        }
        Ok(output.to_string())
    }
}

impl Hooks {
    async fn review(&self, input: &Value, caller: &Caller) -> Result<Value> {
        let text = |field| input[field].as_str().map(str::to_owned).with_context(|| format!("the hook has no {field}"));
        let (id, tool_name, directory) = (text("tool_use_id")?, text("tool_name")?, text("cwd")?);
        let mut arguments = input["tool_input"].clone();
        // Codex strips `workdir` from the hook's input. The review needs it to resolve relative paths.
        let is_shell = tool_name == SHELL && arguments.is_object();
        if is_shell {
            arguments[FOLDER] = json!(directory);
        }
        let call =
            ToolCall { directory: Some(directory.clone()), ..ToolCall::new(id, tool_name, arguments.to_string()) };
        // Only a shell expands `~`, so other tools' paths are joined as they are.
        let resolve = move |path: &str| (!is_shell).then(|| Path::new(&directory).join(path));
        let permission = self.permission(call.clone(), resolve, caller).await?;
        if matches!(permission, Permission::Run(_)) {
            let id = call.id.clone();
            self.guard.with(move |guard| guard.running_calls.push(id)).await?;
        }

        let mut output = match permission {
            Permission::Run(restored) if restored == call.input => return Ok(json!({})),
            Permission::Run(restored) => {
                let mut restored: Value = serde_json::from_str(&restored)?;
                restored.as_object_mut().filter(|_| is_shell).map(|arguments| arguments.shift_remove(FOLDER));
                json!({ "permissionDecision": "allow", "updatedInput": restored })
            }
            Permission::Refuse(reason) => json!({ "permissionDecision": "deny", "permissionDecisionReason": reason }),
        };
        output["hookEventName"] = json!(CALL);
        Ok(json!({ "hookSpecificOutput": output }))
    }

    async fn permission(
        &self,
        call: ToolCall,
        resolve: impl Fn(&str) -> Option<PathBuf> + Clone + Send + 'static,
        caller: &Caller,
    ) -> Result<Permission> {
        let (mut review, mut turn) = (Review::new(call), None);
        loop {
            let resolve = resolve.clone();
            let advance = move |guard: &mut Guard| (review.advance(&mut guard.session, &resolve), review);
            let progress;
            (progress, review) = self.guard.with(advance).await?;
            let question = match progress {
                Progress::Decided(permission) => return Ok(permission),
                Progress::Ask(question) => question,
            };
            turn = turn.or_else(|| self.asking.try_lock().ok());
            if turn.is_some() {
                review.respond(question::ask(caller, &question, self.is_in_terminal).await);
            } else {
                turn = Some(self.asking.lock().await);
                review.respond(Answer::Later);
            }
        }
    }

    /// Codex rejects a slash command that is not its own, so ours is typed as a prompt, which then goes no further.
    async fn command(&self, prompt: &str) -> Result<Value> {
        let words: Vec<&str> = prompt.split_whitespace().collect();
        let Some(arguments) = words.strip_prefix(&[COMMAND]).map(|arguments| arguments.join(" ")) else {
            return Ok(json!({}));
        };
        let run = move |guard: &mut Guard| guard.knows_command(&arguments).then(|| guard.run_command(&arguments));
        Ok(match self.guard.with(run).await? {
            Some(reply) => {
                let text = reply.unwrap_or_else(|error| format!("{error:#}"));
                json!({ "decision": "block", "reason": as_typed(&text) })
            }
            None => json!({}),
        })
    }
}

fn for_model(event: &str, note: Option<String>) -> Value {
    note.map_or(
        json!({}),
        |note| json!({ "hookSpecificOutput": { "hookEventName": event, "additionalContext": note } }),
    )
}

/// Drops the slash from `/context-gateway`, which is typed without one in Codex.
fn as_typed(text: &str) -> String {
    text.replace(&format!("/{COMMAND} "), &format!("{COMMAND} "))
}
