//! A host on the harness library. It takes standard input as the result of a `read`, prints what the model may see,
//! then has the model write that back with one more line, and prints what the `write` tool would be given.

use std::io;

use anyhow::{Result, bail};
use context_gateway::types::{Answer, Question, Settings, TargetFile, ToolCall};
use context_gateway::{CallContext, HookChain, Permission, Plugin, Session, ToolResult, new_key};
use serde_json::json;

/// A workspace with one file, and no user to ask.
struct Workspace(String);

impl CallContext for Workspace {
    fn read_file(&mut self, _path: &str) -> TargetFile {
        TargetFile::Contents(self.0.clone().into_bytes())
    }

    fn confirm(&mut self, _question: &Question) -> Answer {
        Answer::Unanswered
    }
}

fn main() -> Result<()> {
    let plugin = Plugin::load(Plugin::EMBEDDED, Default::default())?;
    // A real host takes these from `Home`, so that placeholders are the same after a restart.
    let mut session = Session::open(&plugin, Settings { key: new_key()?, config: vec![], environment: vec![] })?;
    let mut chain = HookChain::default();
    let mut workspace = Workspace(io::read_to_string(io::stdin())?);

    let read = ToolCall { id: "1".into(), tool_name: "read".into(), input: json!({ "path": ".env" }).to_string() };
    chain.tool_call(&mut session, &read, &mut workspace);
    let result = ToolResult::with_text(&read.id, &read.tool_name, &workspace.0);
    let shown = chain.tool_result(&mut session, &read.input, &result).result.text();
    session.end_call(&read.id)?;
    println!("{}", json!(shown));

    let input = json!({ "path": ".env", "content": shown + "PORT=8080\n" }).to_string();
    match chain.tool_call(&mut session, &ToolCall { id: "2".into(), tool_name: "write".into(), input }, &mut workspace)
    {
        Permission::Run(input) => println!("{input}"),
        Permission::Refuse(reason) => bail!(reason),
    }
    Ok(())
}
