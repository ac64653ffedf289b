//! The arguments of `/context-gateway`.

use super::secrets::short_source;
use super::{Completion, Reply};
use crate::config::Mode;
use crate::observe::CallsInFlight;
use crate::session::Session;

const USAGE: &str = "usage: /context-gateway [status | doctor | list | reveal NAME | allow NAME | grants [revoke NUMBER|all] | mode off|observe]";

const COMMANDS: [(&str, &str); 9] = [
    ("status", "Settings, secrets hidden, and what fills the context"),
    ("list", "The secrets that are hidden: name, source and uses"),
    ("reveal ", "Show a secret on your screen alone"),
    ("allow ", "Stop hiding a value that is no secret"),
    ("grants", "Where secrets may go unasked"),
    ("grants revoke ", "Ask again about one of those"),
    ("doctor", "Config, key, and what is not protected"),
    ("mode observe", "Count tool results"),
    ("mode off", "Stop counting. Secrets stay hidden"),
];
const MAX_COMPLETIONS: usize = 20;
/// How many secrets are searched for what has been typed, at each key.
const MAX_SEARCHED: usize = 500;

impl Session {
    /// Carries out a command that needs no I/O.
    pub(crate) fn answer_command(&mut self, words: &[&str], host_problems: &[String]) -> Result<Reply, String> {
        match words {
            [] | ["status"] => Ok(self.status_report().into()),
            ["doctor"] => Ok(self.doctor_report(host_problems).into()),
            ["list"] => Ok(self.list().into()),
            [verb @ ("allow" | "reveal")] if self.hidden().next().is_some() => {
                Ok(format!("Run /context-gateway {verb} with a name or a placeholder:\n{}", self.list()).into())
            }
            ["allow" | "reveal"] => Ok(self.list().into()),
            ["reveal", wanted] => self.reveal(wanted),
            ["grants"] | ["grants", "list" | "revoke"] => Ok(self.grants().into()),
            ["grants", "revoke", which] => self.revoke(which),
            ["mode", "off"] => self.switch_mode(Mode::Off, "off"),
            ["mode", "observe"] => self.switch_mode(Mode::Observe, "observe"),
            _ => Err(USAGE.to_owned()),
        }
    }

    /// What the arguments typed so far can be completed to.
    pub fn complete_command(&self, typed: &str) -> Vec<Completion> {
        let typed = typed.trim_start();
        let completions: Vec<Completion> = match typed.split_once(' ') {
            Some((verb @ ("allow" | "reveal"), wanted)) => {
                self.complete_secret(verb, &wanted.trim().to_ascii_lowercase())
            }
            _ => {
                let commands = COMMANDS.iter().filter(|(value, _)| value.starts_with(typed));
                commands
                    .map(|&(value, description)| Completion {
                        value: value.into(),
                        label: value.trim().into(),
                        description: description.into(),
                    })
                    .collect()
            }
        };
        // With a list open, Enter picks from it. Once the arguments are complete, Enter should run the command.
        if completions.iter().any(|completion| completion.value.trim() == typed) { Vec::new() } else { completions }
    }

    fn complete_secret(&self, verb: &str, wanted: &str) -> Vec<Completion> {
        let secrets = self.hidden().take(MAX_SEARCHED).filter_map(|id| self.firewall.describe(id));
        let completions = secrets.map(|secret| Completion {
            value: format!("{verb} {}", secret.placeholder),
            description: format!("{}, from {}", secret.label(), short_source(&secret)),
            label: secret.placeholder,
        });
        let matches = |completion: &Completion| {
            format!("{} {}", completion.label, completion.description).to_ascii_lowercase().contains(wanted)
        };
        completions.filter(matches).take(MAX_COMPLETIONS).collect()
    }

    fn switch_mode(&mut self, mode: Mode, name: &str) -> Result<Reply, String> {
        let refusal =
            |CallsInFlight(calls)| format!("the mode cannot change while tool calls are in flight ({calls} now)");
        self.observer.set_mode(mode).map_err(refusal)?;
        Ok(format!("Context Gateway: the mode is {name} for this session. The firewall is not affected.").into())
    }
}
