//! The placeholders in a command line, or in the input of a tool that changes no file that is known.

use context_gateway_scanner::vendor;
use context_gateway_shell::{self as shell, Link, Stage, unquote};

use super::change::Spot;
use super::destination::Destination;
use super::mangled;
use super::plan::Plan;
use super::refusal::Refusal;
use super::uses::{self, Use};
use crate::client::{self, Request, is_loopback};
use crate::firewall::Firewall;
use crate::id::{Id, MASK, masked};
use crate::spelling::{Format, Slot};
use crate::words::is_in;

/// Programs that only show what they are given, and so make a pipeline no less plain.
const VIEWERS: &str = "cat column cut fold grep head jq tail tr wc yq";
/// Programs that say nothing of where a secret goes, so that a grant for one would cover anything.
const GENERAL_PROGRAMS: &str = "awk cat cp curl declare echo eval export git http https mv nc ncat printf read scp sed \
    set socat ssh tee wget xargs";
/// After these comes the name of what is run.
const RUNNING_WORDS: &str = "compose dlx exec run run-script x";
const INLINE_FLAGS: &str = "-c -e -ec -lc -p -r --eval";
/// How much of a command stands in a grant, beside a digest of it all.
const SHOWN_COMMAND_BYTES: usize = 60;

pub(super) fn uses(firewall: &Firewall, plan: &Plan) -> Result<Vec<Use>, Refusal> {
    if plan.shell_folder.is_some() || plan.changes.is_empty() {
        let in_files =
            |text: &str| plan.changes.iter().flat_map(|change| &change.hunks).any(|hunk| hunk.new.text.contains(text));
        let mut altered = plan.fields.iter().flat_map(|field| mangled::altered(field.text));
        if let Some(altered) = altered.find(|altered| altered.has_id && !in_files(altered.text)) {
            return Err(Refusal::Altered(altered.text.to_owned()));
        }
    }
    let script = plan.shell_folder.map(|_| masked(plan.fields[0].text)).unwrap_or_default();
    let stages = shell::stages(&script);
    let command =
        plan.shell_folder.map(|folder| Command { firewall, line: plan.fields[0].text, folder, stages: &stages });
    let destinations = command.map(|command| command.destinations(&plan.loose));
    let use_of = |(index, spot): (usize, &Spot)| {
        let text = plan.fields[spot.field].text;
        let (before, after) = (&text[..spot.span.start], &text[spot.span.end..]);
        if uses::is_cut(firewall, spot) {
            return Err(Refusal::Cut);
        }
        let (slot, destination) = match &destinations {
            Some(destinations) => (Slot::between(Format::Shell, before, after), destinations[index].clone()),
            None => (Slot::in_argument(before, after), Some(Destination::Tool(firewall.printable(plan.tool)))),
        };
        let spelt =
            uses::written(firewall, spot)?.map(|written| uses::spell(firewall, spot, &written, &slot)).transpose()?;
        let destination =
            destination.or_else(|| spelt.is_none().then(|| Destination::Tool(firewall.printable(plan.tool))));
        Ok(Use::new(firewall, spot, spelt, destination, (before, after)))
    };
    plan.loose.iter().enumerate().map(use_of).collect()
}

struct Command<'a> {
    firewall: &'a Firewall,
    line: &'a str,
    folder: &'a str,
    /// Of the line with its placeholders masked.
    stages: &'a [Stage<'a>],
}

impl Command<'_> {
    /// Where each of the spots would go, unless it belongs there.
    fn destinations(&self, spots: &[Spot]) -> Vec<Option<Destination>> {
        let plain = self.plain_stage().filter(|(stage, _)| {
            spots.iter().all(|spot| stage.words.iter().any(|word| word.span().contains(&spot.span.start)))
        });
        let request = plain
            .as_ref()
            .and_then(|(stage, _)| Request::of(stage))
            .filter(|request| request.uses.len() == spots.len());
        let Some(request) = request else {
            let program = plain.and_then(|(stage, folder)| self.program(stage, &folder));
            return vec![Some(program.unwrap_or_else(|| self.exact())); spots.len()];
        };
        let destination = |(spot, role): (&Spot, &client::Use)| {
            let belongs = request.hosts.iter().all(|host| self.belongs(spot.id, *role, host, request.is_unencrypted));
            (!belongs).then(|| Destination::Host(request.hosts.join(" and ")))
        };
        spots.iter().zip(&request.uses).map(destination).collect()
    }

    /// The one command of the line, if all else only changes the folder first or views its output. With that folder.
    fn plain_stage(&self) -> Option<(&Stage<'_>, String)> {
        let mut stages =
            self.stages.iter().filter(|stage| !stage.words.is_empty() || !stage.redirects.is_empty()).peekable();
        let moved = stages.next_if(|stage| stage.program() == "cd" && stage.link == Link::And);
        let stages: Vec<&Stage> = stages.collect();
        let (main, viewers) = stages.split_first()?;
        let is_piped = stages.iter().rev().skip(1).all(|stage| stage.link == Link::Pipe);
        let is_viewer = |stage: &&Stage| {
            is_in(VIEWERS, stage.program()) || stage.arguments().iter().any(|word| word.raw == "json.tool")
        };
        let is_contained = self.stages.iter().all(|stage| {
            stage.link != Link::Substitution
                && stage.outputs().all(|output| output.target.raw == "/dev/null")
                && stage.words.iter().all(|word| !unquote(word.raw).nests)
        });
        let workplace = &self.firewall.workplace;
        let target = moved.and_then(|stage| stage.arguments().first()).map(|word| word.text()).unwrap_or_default();
        let folder = workplace.absolute_from(&workplace.absolute(self.folder), &target);
        (is_piped && is_contained && viewers.iter().all(is_viewer)).then_some((main, folder))
    }

    fn belongs(&self, id: Id, role: client::Use, host: &str, is_unencrypted: bool) -> bool {
        let vault = self.firewall.vault();
        let Some((own, root)) = vault.get(id).zip(vault.get(vault.root(id))) else { return false };
        let is_own_host = own.hosts.iter().chain(&root.hosts).any(|own| own == host);
        let is_vendors = || {
            let hosts = vendor(&root.kind, root.value().unwrap_or_default()).map_or(&[][..], |vendor| vendor.hosts);
            // Git goes to the site whose API the vendor lists.
            let covers = |listed: &&str| match listed.strip_prefix('*') {
                Some(suffix) => host.ends_with(suffix),
                None => *listed == host || listed.strip_prefix("api.") == Some(host),
            };
            !is_unencrypted && hosts.iter().any(covers)
        };
        match role {
            client::Use::Credential => is_loopback(host) || is_own_host || is_vendors(),
            // A vendor's API may publish a body, as in a gist or a comment.
            client::Use::Login => is_loopback(host) || is_own_host,
            client::Use::Path => is_own_host || is_vendors(),
            client::Use::Other => false,
        }
    }

    /// The program with its script or subcommand, where that says what the secret is used for.
    fn program(&self, stage: &Stage, folder: &str) -> Option<Destination> {
        let (program, arguments) = stage.split().1.split_first()?;
        let first_operand = arguments.iter().position(|word| !word.raw.starts_with('-')).unwrap_or(arguments.len());
        let runs_code = arguments[..first_operand].iter().any(|word| is_in(INLINE_FLAGS, word.raw));
        if runs_code || stage.here_document.is_some() || is_in(GENERAL_PROGRAMS, stage.program()) {
            return None;
        }
        let mut name = vec![program.text()];
        for operand in
            arguments.iter().filter(|word| !word.raw.starts_with('-')).take_while(|word| !word.raw.contains(MASK))
        {
            name.push(operand.text());
            if !is_in(RUNNING_WORDS, operand.raw) {
                break;
            }
        }
        let workplace = &self.firewall.workplace;
        if folder != workplace.project {
            name.push(format!("(in {})", workplace.shown(folder)));
        }
        let name = name.join(" ");
        (!name.contains([MASK, '$'])).then(|| Destination::Program(self.firewall.printable(&name)))
    }

    fn exact(&self) -> Destination {
        let shown = self.firewall.printable(self.line);
        let start = shown[..shown.floor_char_boundary(SHOWN_COMMAND_BYTES)].to_owned();
        Destination::Command { start, digest: self.firewall.fingerprint(&format!("{}\n{}", self.folder, self.line)) }
    }
}
