//! The report on one screen.

use indicatif::HumanCount;

use super::model::Report;
use super::secrets::Secret;
use super::tokens::Tokens;
use super::wording::{self, amount, kind_name, role_name, share, were};
use crate::terminal::{ALARM, DIM, GOOD, HEADING, clip, count, inert, size, table};

const MAX_SECRETS: usize = 25;
const MAX_CLASSES: usize = 4;
const MAX_KINDS: usize = 4;
const MAX_RESULTS: usize = 3;
const COLUMN_CHARACTERS: usize = 36;

pub fn render(report: &Report) -> String {
    let Report { sessions, tool_calls, bytes, .. } = report;
    let headline = format!(
        "{HEADING}{}, {}{HEADING:#}: the model saw {}, and {} more is only in the log\n",
        count(*sessions, "session"),
        count(*tool_calls, "tool call"),
        size(bytes.model_visible),
        size(bytes.log_only),
    );
    let mut sections = vec![headline, secrets(report)];
    if report.tokens.requests > 0 {
        sections.push(tokens(&report.tokens));
    }
    if *tool_calls > 0 {
        sections.extend([context(report), largest(report), waste(report)]);
    }
    sections.join("\n")
}

fn secrets(report: &Report) -> String {
    let sent = report.secrets.0.values().filter(|secret| secret.needs_rotating() && secret.reaches_provider);
    let sent = HumanCount(sent.count() as u64);
    let mut lines = vec![match report.to_rotate {
        0 => format!("{GOOD}No credentials to rotate.{GOOD:#}"),
        total => format!("{ALARM}{} to rotate{ALARM:#}, {sent} sent to a provider", count(total, "credential")),
    }];
    lines.extend(report.secrets.by_urgency().take_while(|secret| secret.needs_rotating()).take(MAX_SECRETS).map(row));
    if let Some(more @ 1..) = report.to_rotate.checked_sub(MAX_SECRETS as u64) {
        lines.push(format!("  {DIM}and {} more: --html and --json list them all{DIM:#}", HumanCount(more)));
    }
    lines.extend(wording::set_aside(report).map(|what| format!("{DIM}Not counted: {what}.{DIM:#}")));
    if report.kept_from_provider > 0 {
        lines.push(format!("{GOOD}{} kept from the provider.{GOOD:#}", were(report.kept_from_provider, "secret")));
    }
    if report.scrubbed > 0 {
        lines.push(format!("{} sent and later scrubbed, which is not rotating.", were(report.scrubbed, "secret")));
    }
    if report.torn_lines > 0 {
        lines.push(format!("{} not valid JSON, and scanned as text.", were(report.torn_lines, "line")));
    }
    if report.to_rotate > 0 {
        lines.push("Rotate first, then clean the logs with `context-gateway scrub`.".to_owned());
    }
    lines.join("\n") + "\n"
}

fn row(secret: &Secret) -> String {
    let about = &secret.about;
    let facts = [about.name.clone(), Some(wording::origin(secret)), Some(wording::exposure(secret))];
    let facts = facts.into_iter().flatten().map(|fact| clip(&fact, 2 * COLUMN_CHARACTERS)).chain(about.rotate.clone());
    format!(
        "  {HEADING}{}{HEADING:#}{}",
        inert(&about.title),
        facts.map(|fact| format!(" · {}", inert(&fact))).collect::<String>()
    )
}

fn tokens(tokens: &Tokens) -> String {
    let [input, cache_write, cache_read, output] =
        [tokens.input, tokens.cache_write, tokens.cache_read, tokens.output].map(amount);
    let kind = |&(kind, part): &(_, u64)| format!("{} {}", kind_name(kind), share(part, tokens.sent()));
    let kinds: Vec<_> = tokens.largest_kinds().iter().take(MAX_KINDS).map(kind).collect();
    let lines = [
        format!(
            "{HEADING}Tokens{HEADING:#}: {input} input, {cache_write} cache write, {cache_read} cache read, {output} output"
        ),
        format!("  Input, estimated: {}", kinds.join(", ")),
        format!("  Long context: {}", wording::long_context(tokens)),
        format!("  Cache misses: {}", wording::cache_misses(tokens)),
    ];
    lines.join("\n") + "\n"
}

fn context(report: &Report) -> String {
    let classes = report.tool_classes_by_size();
    let rows = classes.iter().take(MAX_CLASSES).map(|(class, bytes)| {
        let sizes = [bytes.argument_bytes, bytes.result_bytes, bytes.log_only_bytes].map(size);
        let [arguments, results, log_only] = sizes;
        [
            (*class).to_owned(),
            bytes.calls.to_string(),
            format!("~{}", amount(bytes.estimated_tokens)),
            arguments,
            results,
            log_only,
        ]
    });
    let roles = report.by_role.iter().filter(|(_, bytes)| bytes.model_visible > 0);
    let roles: Vec<_> =
        roles.map(|(role, bytes)| format!("{} {}", role_name(*role), size(bytes.model_visible))).collect();
    format!(
        "{HEADING}What fills the context{HEADING:#}\n{}{}",
        roles.chunks(4).map(|line| format!("  {}\n", line.join(", "))).collect::<String>(),
        table(["tool class", ">calls", ">tokens", ">arguments", ">results", ">log only"], rows),
    )
}

fn largest(report: &Report) -> String {
    let rows = report.largest_results.iter().take(MAX_RESULTS).map(|large| {
        let place = &large.result.place;
        let session = report.session(&place.file).map(wording::session_title).unwrap_or_default();
        let [subject, session] = [&large.result.subject, &session].map(|text| clip(text, COLUMN_CHARACTERS));
        [
            format!("~{}", amount(large.estimated_tokens)),
            clip(place.tool.as_deref().unwrap_or_default(), 12),
            subject,
            session,
        ]
    });
    format!("{HEADING}Largest results{HEADING:#}\n{}", table([">tokens", "tool", "about", "session"], rows))
}

fn waste(report: &Report) -> String {
    let Report { repeated_reads, normalize, test_runs, telemetry, .. } = report;
    let style = if test_runs.hidden_failures > 0 { ALARM } else { DIM };
    let lines = [
        format!(
            "{} ({}); {} cut by the tool",
            count(repeated_reads.results, "repeated read"),
            size(repeated_reads.bytes),
            count(telemetry.total("upstreamTruncatedResults"), "result"),
        ),
        format!(
            "`normalize` would remove {} from the log, in {}",
            size(normalize.bytes),
            count(normalize.results, "result")
        ),
        format!(
            "{}: {} passed, {} unknown, {} failed, {style}{} of them while reporting success{style:#}",
            count(test_runs.runs, "test or build run"),
            test_runs.passed,
            test_runs.unknown,
            test_runs.failed,
            test_runs.hidden_failures,
        ),
    ];
    lines.join("\n") + "\n"
}
