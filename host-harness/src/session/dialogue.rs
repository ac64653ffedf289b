//! What the user reads, asks for and allows.

use super::Session;
use crate::Fault;
use crate::types::{AllowError, Completion, ConfigLayer, HostFacts, Notice, Reply};

impl Session {
    /// Stops hiding a value, and returns the text to save as the user's config.
    pub fn allow(&mut self, placeholder: &str, user_config: ConfigLayer) -> Result<Result<String, AllowError>, Fault> {
        let answer = self.call(0, |api, store, session| api.call_allow(store, session, placeholder, &user_config))?;
        Ok(answer.inspect(|text| self.keep_config(user_config, text)))
    }

    /// Takes `grants.json` as it is on disk, and returns the text to save there if the user has changed a lasting
    /// grant. [`Home::sync_grants`](crate::Home::sync_grants) does both.
    pub fn sync_grants(&mut self, on_disk: &[u8]) -> Result<Option<String>, Fault> {
        self.call(on_disk.len(), |api, store, session| api.call_sync_grants(store, session, on_disk))
    }

    /// What the user has yet to be told.
    pub fn take_notices(&mut self) -> Result<Vec<Notice>, Fault> {
        self.call(0, |api, store, session| api.call_take_notices(store, session))
    }

    /// A few words on how the session stands, for a status line.
    pub fn footer(&mut self) -> Result<String, Fault> {
        self.call(0, |api, store, session| api.call_footer(store, session))
    }

    /// Carries out `/context-gateway ARGUMENTS`. Sync the grants before and after.
    pub fn run_command(&mut self, arguments: &str, facts: HostFacts) -> Result<Reply, Fault> {
        let reply = self.call(0, |api, store, session| api.call_run_command(store, session, arguments, &facts))?;
        if let Some(text) = &reply.user_config {
            self.keep_config(facts.user_config, text);
        }
        self.briefing.mode = Some(self.status()?.mode);
        Ok(reply)
    }

    /// What the arguments of a command, as typed so far, can be completed to.
    pub fn complete_command(&mut self, typed: &str) -> Result<Vec<Completion>, Fault> {
        self.call(0, |api, store, session| api.call_complete_command(store, session, typed))
    }

    fn keep_config(&mut self, layer: ConfigLayer, text: &str) {
        self.briefing.replace_config(ConfigLayer { contents: text.into(), ..layer });
    }
}
