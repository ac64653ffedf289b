//! A whole live host on the harness library: a tiny agent that works in the current folder, with you as its model.
//!
//! Type a call such as `read {"path": ".env"}`, `write {"path": "a", "content": "b"}` or `bash {"command": "ls"}`, and
//! it prints the result as a provider would get it. A line such as `/list` is a command of the user's.

use std::process::Command;
use std::{env, fs, io};

use anyhow::{Context, Result, bail};
use context_gateway::types::{Choice, Past, Question, ToolCall, Workplace};
use context_gateway::{CallContext, HookChain, Permission, Plugin, Session, ToolResult};
use serde_json::{Value, json};

struct User;

impl CallContext for User {
    fn ask(&mut self, question: &Question) -> Option<Choice> {
        eprintln!("{}\n{}", question.title, question.message);
        for (number, offer) in question.choices.iter().enumerate() {
            eprintln!("  {number}: {}", offer.label);
        }
        let number: usize = next_line()?.trim().parse().ok()?;
        question.choices.get(number).map(|offer| offer.choice)
    }
}

fn next_line() -> Option<String> {
    io::stdin().lines().next()?.ok()
}

fn run_tool(tool: &str, input: &str) -> Result<String> {
    let input: Value = serde_json::from_str(input)?;
    let argument = |name: &str| input[name].as_str().with_context(|| format!("`{name}` is missing"));
    Ok(match tool {
        "read" => fs::read_to_string(argument("path")?)?,
        "write" => fs::write(argument("path")?, argument("content")?).map(|()| "Written.".to_owned())?,
        "bash" => String::from_utf8(Command::new("sh").args(["-c", argument("command")?]).output()?.stdout)?,
        _ => bail!("there is no such tool"),
    })
}

/// What the model is told of its call.
fn carry_out(session: &mut Session, call: &ToolCall) -> String {
    let mut chain = HookChain::default();
    // Only the tool gets the input with the real values. The history keeps the model's own.
    let output = match chain.tool_call(session, call, &mut User) {
        Permission::Run(input) => run_tool(&call.tool_name, &input).unwrap_or_else(|error| error.to_string()),
        Permission::Refuse(reason) => return reason,
    };
    let checked = chain.tool_result(session, &ToolResult::with_text(&call.id, &call.tool_name, &output));
    checked.result.text() + &checked.for_model.map_or_else(String::new, |note| format!("\n\n{note}"))
}

fn main() -> Result<()> {
    let plugin = Plugin::load(Plugin::EMBEDDED, Default::default())?;
    let mut session = Session::open(&plugin, Workplace::here("example", &env::current_dir()?)?, Past::default())?;
    let system = session.status()?.placeholder_note;
    let mut messages = Vec::new();

    while let Some(line) = next_line() {
        if let Some(arguments) = line.strip_prefix('/') {
            eprintln!("{}", session.run_command(arguments)?.text);
            continue;
        }
        let (tool, input) = line.split_once(' ').context("type a tool's name, then its input as JSON")?;
        let call = ToolCall::new(format!("call-{}", messages.len()), tool, input);
        let told = carry_out(&mut session, &call);
        let tool_call = json!({ "id": call.id, "function": { "name": tool, "arguments": input } });
        messages.push(json!({ "role": "assistant", "tool_calls": [tool_call] }));
        messages.push(json!({ "role": "tool", "tool_call_id": call.id, "content": told }));

        let request = json!({ "system": system, "messages": messages }).to_string();
        let sent: Value = serde_json::from_str(&HookChain::default().request(&mut session, &request, None)?.json)?;
        session.take_notices().iter().for_each(|notice| eprintln!("{}", notice.text));
        println!("{}", sent["messages"][messages.len() - 1]["content"]);
    }
    Ok(())
}
