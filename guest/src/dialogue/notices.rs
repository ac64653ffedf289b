//! What the user is told unasked.

use super::count;
use crate::config::Problem;
use crate::firewall::{Description, Finding, escape_controls};
use crate::id::Id;
use crate::outbox::Notice;
use crate::session::Session;

const SECRETS_PER_NOTICE: usize = 8;

impl Session {
    /// Tells the user `text` at the end of the event.
    pub(crate) fn warn(&mut self, text: String) {
        self.outbox.notices.push(Notice { text, is_warning: true });
    }

    /// Notes a lasting problem. The user is told once, and `doctor` lists it.
    pub(crate) fn note_problem(&mut self, problem: String) {
        if !self.outbox.problems.contains(&problem) {
            self.outbox.problems.push(problem);
        }
    }

    /// Tells the user of those findings that are new.
    pub(crate) fn announce(&mut self, findings: &[Finding]) {
        if self.firewall.workplace.is_live {
            self.outbox.new_secrets.extend(findings.iter().filter(|finding| finding.is_new).cloned());
        }
    }

    /// A few words on how the session stands, if they have changed.
    pub(crate) fn take_footer(&mut self) -> Option<String> {
        let footer = match self.firewall.secrets_found() {
            _ if !self.settings.config.firewall.enabled => "gateway: firewall off".to_owned(),
            0 => "gateway: on".to_owned(),
            hidden => format!("gateway: {} hidden", count(hidden, "secret")),
        };
        (footer != self.outbox.told_footer).then(|| {
            self.outbox.told_footer.clone_from(&footer);
            footer
        })
    }

    /// What the user has yet to be told.
    pub(crate) fn take_notices(&mut self) -> Vec<Notice> {
        let untold = self.problems().into_iter().filter(|problem| self.outbox.told_problems.insert(problem.clone()));
        let warning = |problem| Notice { text: format!("Context Gateway: {problem}"), is_warning: true };
        let mut notices: Vec<Notice> = untold.map(warning).collect();
        notices.append(&mut self.outbox.notices);
        let exposed = self.firewall.take_exposed();
        let exposed: Vec<Description> = exposed.into_iter().filter_map(|id| self.firewall.describe(id)).collect();
        notices.extend((!exposed.is_empty()).then(|| Notice { text: describe_exposure(&exposed), is_warning: true }));
        let mut found = std::mem::take(&mut self.outbox.new_secrets);
        found.retain(|finding| exposed.iter().all(|secret| secret.placeholder != finding.placeholder));
        notices
            .extend((!found.is_empty()).then(|| Notice { text: self.describe_new_secrets(&found), is_warning: false }));
        notices
    }

    fn describe_new_secrets(&self, found: &[Finding]) -> String {
        let name = |Finding { placeholder, .. }: &Finding| {
            let secret = Id::named_by(placeholder).and_then(|id| self.firewall.describe(id));
            secret
                .and_then(|secret| secret.name)
                .map_or_else(|| placeholder.clone(), |name| format!("{name} {placeholder}"))
        };
        let named: Vec<String> = found.iter().take(SECRETS_PER_NOTICE).map(name).collect();
        let rest =
            if found.len() > named.len() { format!(" and {} more", found.len() - named.len()) } else { String::new() };
        format!("Context Gateway hid {}: {}{rest}", count(found.len(), "new secret"), named.join(", "))
    }

    /// All that is wrong, as far as the plugin knows.
    pub(super) fn problems(&self) -> Vec<String> {
        let states = [
            (
                self.firewall.is_full(),
                "there is no room to learn more secrets. A new one is still hidden where its format or name shows it, but not where it stands alone.",
            ),
            (
                self.firewall.vault().has_forgotten,
                "there is no room to remember more secrets. The oldest can be put back only into a file that holds them.",
            ),
            (
                self.grants.is_broken,
                "grants.json cannot be read, so its grants do not apply and new ones last only for this session. Mend or delete it.",
            ),
        ];
        let states = states.into_iter().filter(|(holds, _)| *holds).map(|(_, problem)| problem.to_owned());
        let key = self.setup.key_problem.iter().map(|problem| {
            format!(
                "{} {problem}. A temporary key is in use: secrets are hidden, but placeholders will change when the agent restarts.",
                self.setup.files.key
            )
        });
        let with_paths = key.chain(self.outbox.problems.iter().cloned()).map(|problem| escape_controls(&problem));
        self.settings.problems.iter().map(describe_problem).chain(with_paths).chain(states).collect()
    }
}

fn describe_exposure(exposed: &[Description]) -> String {
    let name = |secret: &Description| format!("{} {}", secret.label(), secret.placeholder);
    let named: Vec<String> = exposed.iter().take(SECRETS_PER_NOTICE).map(name).collect();
    let rest =
        if exposed.len() > named.len() { format!(" and {} more", exposed.len() - named.len()) } else { String::new() };
    let (subject, object) = if exposed.len() == 1 { ("it was", "it") } else { ("they were", "them") };
    format!(
        "Context Gateway: rotate {}{rest}. Before {subject} known to be secret, a request sent {object} to the provider.",
        named.join(", ")
    )
}

pub(crate) fn describe_problem(Problem { file, line, cause, layer_skipped }: &Problem) -> String {
    let line = if *line == 0 { String::new() } else { format!(":{line}") };
    escape_controls(&format!(
        "{file}{line}: {cause}{}",
        if *layer_skipped { " (the whole file is ignored)" } else { "" }
    ))
}
