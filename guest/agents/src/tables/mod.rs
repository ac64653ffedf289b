//! The list of agents.

use serde::{Serialize, Serializer};

pub use self::opencode::STORE_TABLES;
use crate::Table;

mod claude_code;
mod cline;
mod codex;
mod copilot_cli;
mod gemini_cli;
mod opencode;
mod pi;
mod qwen_code;

macro_rules! agents {
    ($($agent:ident: $module:ident),* $(,)?) => {
        /// A coding agent.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
        #[allow(missing_docs)]
        pub enum Agent { $($agent),* }

        impl Agent {
            /// Every agent.
            pub const ALL: [Self; [$(Self::$agent),*].len()] = [$(Self::$agent),*];

            /// All that is known of it.
            pub const fn table(self) -> &'static Table {
                match self { $(Self::$agent => &$module::TABLE),* }
            }
        }
    };
}

agents! {
    Pi: pi,
    ClaudeCode: claude_code,
    Codex: codex,
    Opencode: opencode,
    GeminiCli: gemini_cli,
    QwenCode: qwen_code,
    CopilotCli: copilot_cli,
    Cline: cline,
}

impl Agent {
    /// The agent with this [`id`](Self::id).
    pub fn named(id: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|agent| agent.id() == id)
    }

    /// Every agent's table.
    pub fn tables() -> impl Iterator<Item = &'static Table> + Clone {
        Self::ALL.into_iter().map(Self::table)
    }

    /// Its name in the plugin's contract.
    pub const fn id(self) -> &'static str {
        self.table().id
    }

    /// Its name for people.
    pub const fn title(self) -> &'static str {
        self.table().title
    }

    /// The names under which it runs, without an extension. The first is the usual one.
    pub const fn programs(self) -> &'static [&'static str] {
        self.table().programs
    }
}

impl Serialize for Agent {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.id())
    }
}
