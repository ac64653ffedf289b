//! Says which agents are protected here, and checks the config, the key and the component.

use std::io::Write;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::{env, fs, thread};

use anyhow::Result;
use context_gateway::types::{ConfigSource, Description, Status, Workplace};
use context_gateway_agents::{Agent, Protection};

use crate::Exit;
use crate::agents::ask::Unanswered;
use crate::agents::{Host, version};
use crate::arguments::Setup;
use crate::gateway::{Gateway, Use, describe};
use crate::run::{check_codex, check_launch};
use crate::terminal::{self, ALARM, CAUTION, DIM, GOOD, HEADING, count, inert, name};

enum Standing {
    Absent,
    /// With a condition to print after "protected", which may be empty.
    Protected(String),
    /// Why, and what to do.
    Unprotected(String),
    /// The agent could not be asked: why, and what to do.
    Unconfirmed(String),
}

impl Standing {
    fn after(check: Result<()>, condition: &str) -> Self {
        match check {
            Ok(()) => Self::Protected(condition.to_owned()),
            Err(error) if error.is::<Unanswered>() => Self::Unconfirmed(format!("{error:#}")),
            Err(error) => Self::Unprotected(format!("{error:#}")),
        }
    }
}

fn inspect(setup: &Setup) -> Result<Gateway> {
    Gateway::inspect(setup, Use::Command, Workplace::here("", &env::current_dir()?)?)
}

pub fn print_agents(setup: &Setup) -> Result<()> {
    write_agents(&mut anstream::stdout().lock(), &inspect(setup)?.status)
}

fn write_agents(out: &mut impl Write, status: &Status) -> Result<()> {
    let mut agents: Vec<_> = thread::scope(|scope| {
        let checks = Agent::ALL.map(|agent| scope.spawn(move || Some((agent, standing(agent)?))));
        checks.into_iter().filter_map(|check| check.join().expect("no check panics")).collect()
    });
    agents.sort_by_key(|(agent, _)| (matches!(agent.table().protection, Protection::Proxy(_)), agent.title()));
    for (agent, standing) in agents {
        let title = agent.title();
        let (style, verdict, rest) = match standing {
            Standing::Absent => (DIM, "not found on PATH", String::new()),
            Standing::Protected(_) if !status.firewall => {
                (ALARM, "not protected", ": your config sets firewall.enabled to false. Remove that".to_owned())
            }
            Standing::Protected(condition) => (GOOD, "protected", condition),
            Standing::Unprotected(reason) => (ALARM, "not protected", format!(": {reason}")),
            Standing::Unconfirmed(reason) => (CAUTION, "not confirmed", format!(": {reason}")),
        };
        writeln!(out, "{HEADING}{title:13}{HEADING:#}{style}{verdict}{style:#}{}", inert(&rest))?;
    }
    Ok(())
}

fn standing(agent: Agent) -> Option<Standing> {
    let name = agent.programs()[0];
    let under_run = |check: &dyn Fn(&Path) -> Result<()>| {
        let condition = format!(" only when you start it with `context-gateway run {name}`");
        Some(which::which(name).map_or(Standing::Absent, |program| Standing::after(check(&program), &condition)))
    };
    match agent.table().protection {
        Protection::Plugin(_) => Host::of(agent).map(plugin_standing),
        Protection::Hooks => under_run(&check_codex),
        Protection::Proxy(launch) => {
            under_run(&|program| check_launch(launch, &[]).and_then(|()| version::check(agent, program)))
        }
    }
}

fn plugin_standing(host: &Host) -> Standing {
    match host.find_program() {
        Some(program) => Standing::after(host.check(&program), ""),
        None if (host.registrations)().is_ok_and(|copies| !copies.is_empty()) => Standing::Unconfirmed(format!(
            "its settings list the plugin, but it cannot be asked. Put `{}` on PATH",
            host.program()
        )),
        None => Standing::Absent,
    }
}

pub fn run(setup: &Setup) -> Result<Exit> {
    let gateway = inspect(setup)?;
    let Description { version, limits, vendor_formats, raw_in_live_log, .. } = gateway.plugin.description();
    let source = setup.plugin.as_ref().map_or_else(|| "embedded".to_owned(), |path| path.display().to_string());
    let Status { config_files, user_config_path, .. } = &gateway.status;
    let config = |source| config_files.iter().find(|file| file.source == source).map(|file| file.path.clone());
    let no_config = || format!("defaults ({user_config_path} does not exist)");

    let mut out = anstream::stdout().lock();
    write_agents(&mut out, &gateway.status)?;
    writeln!(out)?;
    for (label, text) in [
        ("Key", key(&gateway.status)),
        ("Config", config(ConfigSource::User).unwrap_or_else(no_config)),
        ("Project", config(ConfigSource::Project).unwrap_or_else(|| "no .context-gateway.jsonc".to_owned())),
        ("Settings", switches(&gateway.status)),
        ("Rules", rules(&gateway.status)),
        ("Component", format!("{version} ({source}), {vendor_formats} vendor formats")),
        // A component with imports does not load.
        ("Imports", "none: it cannot open a file, a socket or a clock".to_owned()),
        (
            "Limits",
            format!("{} MiB in a line, {} levels of nesting", limits.document_bytes >> 20, limits.nesting_depth),
        ),
    ] {
        writeln!(out, "{HEADING}{label:13}{HEADING:#}{}", inert(&text))?;
    }

    writeln!(
        out,
        "\n{HEADING}Not redacted in the log of a live session{HEADING:#} (`context-gateway scrub` cleans it afterwards)"
    )?;
    raw_in_live_log.iter().try_for_each(|sentence| writeln!(out, "  - {}", inert(sentence)))?;

    let mut exit = Exit::Done;
    for problem in &gateway.status.config_problems {
        if problem.layer_skipped {
            terminal::error(&anyhow::anyhow!(describe(problem)));
            exit = Exit::Error;
        } else {
            terminal::warning(describe(problem));
        }
    }
    Ok(exit)
}

fn key(Status { key_path: path, key_problem, .. }: &Status) -> String {
    match (key_problem, fs::metadata(path).map(|metadata| metadata.permissions().mode() & 0o777)) {
        (Some(problem), _) => format!("temporary, so placeholders differ on each run: {path} {problem}"),
        (_, Ok(mode)) if mode & 0o077 != 0 => format!("{path} has mode {mode:o}; run `chmod 600` on it"),
        _ => format!("{path}, readable by you alone"),
    }
}

fn switches(status: &Status) -> String {
    let switches = [
        ("firewall", status.firewall),
        ("sessionHygiene", status.session_hygiene),
        ("normalize", status.normalize),
        ("nativeCompact", status.native_compact),
    ];
    let switches = switches.map(|(name, is_on)| format!("{name} {}", if is_on { "on" } else { "off" }));
    format!("mode {}, {}", name(status.mode), switches.join(", "))
}

fn rules(status: &Status) -> String {
    let Status { user_rules, project_rules, allowed, .. } = *status;
    format!("{user_rules} of yours, {project_rules} from the project, {} allowed", count(allowed.into(), "value"))
}
