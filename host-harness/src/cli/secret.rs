//! `secret`: hands the agents a value outside the chat, and manages the store.

use std::io::{self, IsTerminal, Read, Write};

use anyhow::{Result, bail, ensure};
use context_gateway::types::{Answer, Need};

use crate::Exit;
use crate::arguments::Secret;
use crate::gateway::Gateway;
use crate::terminal;

/// More than the plugin takes, so that it can refuse what is too long.
const MAX_READ_BYTES: u64 = 1 << 20;

pub fn run(gateway: &Gateway, secret: &Secret) -> Result<Exit> {
    let (verb, name) = match secret {
        Secret::Add { name } => ("add", name.as_str()),
        Secret::List => ("list", ""),
        Secret::Forget { name } => ("forget", name.as_str()),
    };
    ensure!(!name.contains(char::is_whitespace), "a name has no blanks");
    let mut session = gateway.session_with(|need| match need {
        Need::AskSecret(name) => {
            Some(read_value(name).map_or_else(|error| Answer::Failed(error.to_string()), Answer::Bytes))
        }
        _ => None,
    })?;
    let reply = session.run_command(&format!("secret {verb} {name}"))?;
    if reply.is_error {
        bail!("{}", reply.text.trim_start_matches("Context Gateway: "));
    }
    writeln!(io::stdout(), "{}", reply.text)?;
    if matches!(secret, Secret::Add { .. }) && io::stdout().is_terminal() {
        terminal::note("Paste that placeholder into your prompt. An agent that is running knows it already.");
    }
    Ok(Exit::Done)
}

fn read_value(name: &str) -> io::Result<Vec<u8>> {
    if io::stdin().is_terminal() {
        return rpassword::prompt_password(format!("{name} (not shown): ")).map(String::into_bytes);
    }
    let mut value = Vec::new();
    io::stdin().take(MAX_READ_BYTES).read_to_end(&mut value)?;
    Ok(value)
}
