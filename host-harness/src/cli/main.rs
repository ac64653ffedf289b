//! The `context-gateway` command.

mod agents;
mod arguments;
mod content;
mod doctor;
mod gateway;
mod install;
mod memory;
mod output;
mod pipe;
mod redact;
mod replay;
mod report;
mod run;
mod scan;
mod scrub;
mod secret;
mod sessions;
mod show;
mod stored;
mod terminal;
mod text;
mod workers;

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{CommandFactory, Parser};

use self::arguments::{Arguments, Command};
use self::gateway::Gateway;

/// The exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Exit {
    Done = 0,
    SecretsFound = 1,
    Error = 2,
}

fn main() -> ExitCode {
    let exit = run(&Arguments::parse()).unwrap_or_else(|error| {
        // The reader has all it wants, as with `| head`.
        if error.downcast_ref::<io::Error>().is_some_and(|error| error.kind() == ErrorKind::BrokenPipe) {
            return Exit::Done;
        }
        terminal::error(&error);
        Exit::Error
    });
    ExitCode::from(exit as u8)
}

fn run(arguments: &Arguments) -> Result<Exit> {
    let gateway = || Gateway::open(&arguments.setup);
    match &arguments.command {
        Command::Run(agent) => match run::run(&arguments.setup, agent)? {},
        Command::Replay(replay) => replay::run(&gateway()?, replay),
        Command::Redact(redact) => redact::run(&gateway()?, redact),
        Command::Report(report) => {
            scrub::expire_undo_copies();
            report::run(&gateway()?, report)
        }
        Command::Scrub(scrub) => scrub::run(&gateway()?, scrub),
        Command::Scan(scan) => scan::run(&arguments.setup, scan),
        Command::Secret(secret) => secret::run(&gateway()?, secret),
        Command::Show(show) => show::run(&gateway()?, show),
        Command::Doctor => doctor::run(&arguments.setup),
        Command::Install(install) => install::install(&arguments.setup, install),
        Command::Uninstall(install) => install::uninstall(install),
        Command::Pipe { sha256 } => pipe::run(&arguments.setup, sha256),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Arguments::command(), "context-gateway", &mut script);
            io::stdout().write_all(&script)?;
            Ok(Exit::Done)
        }
    }
}
