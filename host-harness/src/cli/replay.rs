use std::collections::BTreeSet;
use std::io::{self, Write};

use anyhow::{Context, Result};
use context_gateway::HookChain;
use context_gateway::replay::{Summary, replay};

use crate::arguments::Replay;
use crate::gateway::Gateway;
use crate::terminal::{self, HEADING, count, size};
use crate::{Exit, output};

const MAX_LISTED: usize = 20;

pub fn run(gateway: &Gateway, arguments: &Replay) -> Result<Exit> {
    let name = || arguments.session.display().to_string();
    let file = gateway.plugin.session_file(&arguments.session).with_context(name)?;
    let mut session = gateway.session()?;
    let write = |out: &mut dyn Write| replay(&mut session, &mut HookChain::default(), &file, out).with_context(name);
    let summary = match &arguments.out {
        Some(out) => {
            output::ensure_distinct(out, file.path())?;
            output::write_file(out, write)?
        }
        None => output::write_buffered(&mut io::stdout().lock(), write)?,
    };

    print_summary(&summary);
    gateway.warn_if_firewall_is_off();
    if gateway.status.firewall && !gateway.status.session_hygiene {
        terminal::warning("firewall.sessionHygiene is false in the config, so the copy keeps its secrets");
    }
    Ok(Exit::Done)
}

fn print_summary(summary: &Summary) {
    terminal::note(format_args!(
        "{HEADING}{} hidden{HEADING:#}; {} of {} changed; {} checked",
        count(summary.secrets.len() as u64, "secret"),
        summary.changed_lines,
        count(summary.lines, "line"),
        count(summary.results, "tool result"),
    ));
    for secret in summary.secrets.iter().take(MAX_LISTED) {
        let placeholder = terminal::inert(&secret.placeholder);
        terminal::note(format_args!("  {placeholder}, {}", count(secret.occurrences.into(), "time")));
    }
    if summary.secrets.len() > MAX_LISTED {
        terminal::note(format_args!("  and {} more, which `report --json` lists", summary.secrets.len() - MAX_LISTED));
    }
    if summary.normalized_bytes > 0 {
        terminal::note(format_args!("{} of duplicate metadata removed from the log", size(summary.normalized_bytes)));
    }
    warn_about(&summary.torn_lines, "is not valid JSON; it was scanned as text and kept");
    warn_about(&summary.withheld_lines, "made the plugin fail; what could not be checked was withheld");
}

fn warn_about(lines: &BTreeSet<u64>, what: &str) {
    lines.iter().take(MAX_LISTED).for_each(|line| terminal::warning(format_args!("line {line} {what}")));
    if lines.len() > MAX_LISTED {
        terminal::warning(format_args!("the same goes for {} more", lines.len() - MAX_LISTED));
    }
}
