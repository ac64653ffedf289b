//! The plugin's question, as one of Codex's forms.

use std::time::Duration;

use context_gateway::types::{Answer, Question};
use serde_json::{Value, json};

use crate::run::mcp::Caller;

/// Codex shows the fields in the order of their names.
const CATCH: &str = "ahead";
const ANSWER: &str = "answer";

/// In the terminal a form takes the focus at once, and a digit picks an answer. So the form starts with a text field
/// that catches stray typing. If it caught any, the answer is discarded and the user is asked again.
pub async fn ask(caller: &Caller, question: &Question, is_in_terminal: bool) -> Answer {
    let patience = Duration::from_millis(question.timeout_ms.into());
    let mut catch_title = is_in_terminal.then_some("Press Enter to answer");
    while let Some(filled) = caller.elicit(form(question, catch_title), patience).await {
        if filled[CATCH].as_str().is_some_and(|typed| !typed.is_empty()) {
            catch_title = Some("That seemed meant for the prompt, so it did not count. Press Enter to answer");
        } else if let Some(offer) = question.choices.iter().find(|offer| filled[ANSWER] == offer.label) {
            return Answer::Choice(offer.choice);
        } else {
            break;
        }
    }
    Answer::Nothing
}

fn form(question: &Question, catch_title: Option<&str>) -> Value {
    let labels: Vec<_> = question.choices.iter().map(|offer| &offer.label).collect();
    let mut fields = json!({ ANSWER: { "type": "string", "title": question.title, "enum": labels } });
    if let Some(title) = catch_title {
        fields[CATCH] = json!({ "type": "string", "title": title });
    }
    json!({
        "message": question.message,
        // With approvals off, Codex accepts a form by itself unless a field is required.
        "requestedSchema": { "type": "object", "properties": fields, "required": [ANSWER] },
        // Nor may its automatic reviewer answer for the user.
        "_meta": { "codex_requires_user_input": true },
    })
}
