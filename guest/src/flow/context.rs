//! What every event works with.

use std::cell::{RefCell, RefMut};
use std::rc::Rc;

use super::host::Host;
use super::task::Conclusion;
use crate::session::Session;

#[derive(Clone)]
pub(super) struct Context {
    pub host: Host,
    session: Rc<RefCell<Session>>,
}

impl Context {
    pub fn new(host: Host, session: Session) -> Self {
        Self { host, session: Rc::new(RefCell::new(session)) }
    }

    /// Other events run while this one waits, so let go of the session before any `await`.
    pub fn session(&self) -> RefMut<'_, Session> {
        self.session.borrow_mut()
    }

    /// Adds what the end of every event tells the host.
    pub fn conclude(&self, mut conclusion: Conclusion) -> Conclusion {
        let mut session = self.session();
        conclusion.revision = session.firewall.revision();
        if session.firewall.workplace.is_live {
            conclusion.notices = session.take_notices();
            conclusion.footer = session.take_footer();
        }
        conclusion
    }
}
