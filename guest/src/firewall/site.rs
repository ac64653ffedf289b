//! What is known of a text from outside it: where it comes from, and where it is bound.

use crate::origin::Origin;

/// Where checked text is bound, which decides the settings that apply to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Destination {
    SessionLog,
    Provider,
    Display,
    Audit,
    RewrittenLog,
}

/// How a text is treated, as follows from its [`Destination`].
#[derive(Clone, Copy, Default)]
pub(super) struct Treatment {
    /// A repository's rules may keep text from the provider, but must not change the user's log or screen.
    pub uses_project_rules: bool,
    /// A live agent needs examples readable to work with them.
    pub shows_examples: bool,
    /// The text is read for its secrets, and left as it is.
    pub only_learns: bool,
}

/// The context in which one string is scanned.
#[derive(Clone, Copy, Default)]
pub(super) struct Site<'a> {
    /// Its JSON key, such as `password`, which can mark it as a credential.
    pub name: &'a str,
    pub origin: Option<&'a Origin>,
    /// It is the tool's output, and not metadata such as a path or an exit code.
    pub is_output: bool,
    pub by_model: bool,
    pub reaches_provider: bool,
    pub treatment: Treatment,
}

impl<'a> Site<'a> {
    /// The site of plain text: all that `origin` holds or printed.
    pub fn of_text(origin: Option<&'a Origin>, treatment: Treatment) -> Self {
        Self { origin, is_output: true, reaches_provider: true, treatment, ..Self::default() }
    }

    /// Whether it may be a prompt, or instructions that a person wrote.
    pub fn may_be_prompt(self) -> bool {
        !self.by_model && !self.is_output && matches!(self.name, "content" | "input" | "message" | "prompt" | "text")
    }

    pub fn is_illustration(self) -> bool {
        self.origin.is_some_and(|origin| origin.is_illustration)
    }
}
