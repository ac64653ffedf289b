//! Binds events to the session and generation that caused them.

use std::collections::HashMap;

use crate::Session;
use crate::types::LifecycleEvent;

/// Names one generation of one session. Keep it with each call, and use it for that call's result, so that a late
/// result goes to the session that made the call and not to whichever is in front by then.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Binding {
    session_id: String,
    generation: u64,
}

/// The session was reloaded, moved to another branch or closed after the binding was made. Drop the event.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the event belongs to an earlier generation of its session")]
pub struct StaleBinding;

/// The open sessions of a host.
#[derive(Default)]
pub struct Sessions {
    open: HashMap<String, (u64, Session)>,
    generations: u64,
}

impl Sessions {
    /// Starts a generation of the session `session_id`. If that is open already, this is a reload.
    pub fn start(&mut self, session_id: &str, session: Session) -> Binding {
        self.bind(session_id, session, LifecycleEvent::SessionStart)
    }

    /// The session of a binding that is still current.
    pub fn get(&mut self, binding: &Binding) -> Result<&mut Session, StaleBinding> {
        match self.open.get_mut(&binding.session_id) {
            Some((generation, session)) if *generation == binding.generation => Ok(session),
            _ => Err(StaleBinding),
        }
    }

    /// Moves a session to another branch, which starts a generation.
    pub fn navigate(&mut self, binding: &Binding) -> Result<Binding, StaleBinding> {
        let session = self.take(binding)?;
        Ok(self.bind(&binding.session_id, session, LifecycleEvent::TreeNavigation))
    }

    /// Closes a session, and with it the instance that knew its secrets.
    pub fn shut_down(&mut self, binding: &Binding) -> Result<(), StaleBinding> {
        self.take(binding).map(drop)
    }

    fn take(&mut self, binding: &Binding) -> Result<Session, StaleBinding> {
        self.get(binding)?;
        self.open.remove(&binding.session_id).map(|(_, session)| session).ok_or(StaleBinding)
    }

    fn bind(&mut self, session_id: &str, mut session: Session, event: LifecycleEvent) -> Binding {
        // A trap clears calls and counters just as well.
        let _ = session.lifecycle(event);
        self.generations += 1;
        self.open.insert(session_id.to_owned(), (self.generations, session));
        Binding { session_id: session_id.to_owned(), generation: self.generations }
    }
}
