use super::convert::Convert;
use super::wit::exports::context_gateway::plugin::recovery::{Guest, Subject};
use super::{Plugin, documents};
use crate::recovery;

impl Guest for Plugin {
    fn pieces(value: String, subject: Subject) -> Vec<String> {
        recovery::pieces(&value, subject.convert())
    }

    fn remedies(value: String, subject: Subject, failed: Vec<u32>) -> Vec<Vec<documents::Edit>> {
        recovery::remedies(&value, subject.convert(), &failed).convert()
    }
}

impl Convert<recovery::Subject> for Subject {
    fn convert(self) -> recovery::Subject {
        match self {
            Self::ToolResult => recovery::Subject::ToolResult,
            Self::LiveMessage => recovery::Subject::LiveMessage,
            Self::Other => recovery::Subject::Other,
        }
    }
}
