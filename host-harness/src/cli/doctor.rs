use std::env;
use std::io::Write;
use std::os::unix::fs::PermissionsExt;

use anyhow::Result;
use context_gateway::KeySource;
use context_gateway::types::{ConfigSource, Description, Status};

use crate::Exit;
use crate::arguments::Setup;
use crate::gateway::{Gateway, describe};
use crate::terminal::{self, HEADING, count, inert, name, table};

pub fn run(setup: &Setup) -> Result<Exit> {
    let gateway = Gateway::inspect(setup, |plugin| context_gateway::project_config(plugin, &env::current_dir()?))?;
    let Description { version, capabilities, limits, vendor_formats, raw_in_live_log, .. } =
        gateway.plugin.description();
    let source = setup.plugin.as_ref().map_or_else(|| "embedded".to_owned(), |path| path.display().to_string());
    let config =
        |source| gateway.settings.config.iter().find(|layer| layer.source == source).map(|layer| layer.name.clone());
    let no_config = || format!("defaults ({} does not exist)", gateway.home.config_path().display());

    let mut out = anstream::stdout().lock();
    for (label, text) in [
        ("Component", format!("{version} ({source}), {vendor_formats} vendor formats")),
        // A component with imports does not load.
        ("Imports", "none: it cannot open a file, a socket or a clock".to_owned()),
        ("Key", key(&gateway)),
        ("Config", config(ConfigSource::User).unwrap_or_else(no_config)),
        ("Project", config(ConfigSource::Project).unwrap_or_else(|| "no .context-gateway.jsonc".to_owned())),
        ("Settings", switches(&gateway.status)),
        ("Rules", rules(&gateway.status)),
        (
            "Limits",
            format!("{} MiB in a line, {} levels of nesting", limits.document_bytes >> 20, limits.nesting_depth),
        ),
    ] {
        writeln!(out, "{HEADING}{label:10}{HEADING:#}{}", inert(&text))?;
    }

    writeln!(out, "\n{HEADING}Not redacted in the log of a live session{HEADING:#} (`replay` redacts all three)")?;
    raw_in_live_log.iter().try_for_each(|sentence| writeln!(out, "  - {}", inert(sentence)))?;
    writeln!(out, "\n{HEADING}Capabilities{HEADING:#} (the firewall covers every result, whatever its row says)")?;
    let rows =
        capabilities.iter().map(|row| [row.surface.clone(), name(row.support), name(row.strategy), name(row.lifetime)]);
    write!(out, "{}", table(["surface", "support", "strategy", "lifetime"], rows))?;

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

fn key(gateway: &Gateway) -> String {
    let path = gateway.home.key_path();
    match (&gateway.key_source, path.metadata().map(|metadata| metadata.permissions().mode() & 0o777)) {
        (KeySource::Temporary(cause), _) => format!("temporary, so placeholders differ on each run: {cause}"),
        (_, Ok(mode)) if mode & 0o077 != 0 => format!("{} has mode {mode:o}; run `chmod 600` on it", path.display()),
        _ => format!("{}, readable by you alone", path.display()),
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
