//! What the user is told unasked.

use super::{Notice, count};
use crate::Session;
use crate::config::Problem;
use crate::firewall::inert;
use crate::id::Id;

const SECRETS_PER_NOTICE: usize = 8;

impl Session {
    /// A few words on how the session stands.
    pub fn footer(&self) -> String {
        match self.firewall.secrets_found() {
            _ if !self.settings.config.firewall.enabled => "gateway: firewall off".to_owned(),
            0 => "gateway: on".to_owned(),
            hidden => format!("gateway: {} hidden", count(hidden, "secret")),
        }
    }

    /// What the user has yet to be told. Each problem is told once.
    pub fn take_notices(&mut self) -> Vec<Notice> {
        let problems = self.problems().into_iter().filter(|problem| self.told.insert(problem.clone()));
        let warnings: Vec<String> = problems.map(|problem| format!("Context Gateway: {problem}")).collect();
        let warnings = warnings.into_iter().chain(self.restorer.take_unheard());
        let mut notices: Vec<Notice> = warnings.map(|text| Notice { text, is_warning: true }).collect();

        let found = self.firewall.take_unannounced();
        let name = |placeholder: &String| {
            let secret = Id::named_by(placeholder).and_then(|id| self.firewall.describe(id));
            secret
                .and_then(|secret| secret.name)
                .map_or_else(|| placeholder.clone(), |name| format!("{name} {placeholder}"))
        };
        let named: Vec<String> =
            found.iter().take(SECRETS_PER_NOTICE).map(|finding| name(&finding.placeholder)).collect();
        let rest =
            if found.len() > named.len() { format!(" and {} more", found.len() - named.len()) } else { String::new() };
        let text = format!("Context Gateway hid {}: {}{rest}", count(found.len(), "new secret"), named.join(", "));
        notices.extend((!found.is_empty()).then_some(Notice { text, is_warning: false }));
        notices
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
                self.restorer.grants.is_broken,
                "grants.json cannot be read, so its grants do not apply and new ones last only for this session. Mend or delete it.",
            ),
        ];
        let states = states.into_iter().filter(|(holds, _)| *holds).map(|(_, problem)| problem.to_owned());
        self.settings.problems.iter().map(describe_problem).chain(states).collect()
    }
}

pub(super) fn describe_problem(Problem { file, line, cause, layer_skipped }: &Problem) -> String {
    inert(&format!("{file}:{line}: {cause}{}", if *layer_skipped { " (the whole file is ignored)" } else { "" }))
}
