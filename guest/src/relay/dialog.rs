//! Questions and refusals, as calls that an agent can be given.

use context_gateway_agents::{Dialog, Marker};
use context_gateway_json_edit::quote;

use crate::api::{Call, ResultPart, raw};
use crate::json::{self, Node};
use crate::restore::{Choice, LabelledChoice, Question};

/// No agent has it, so each answers with an error and goes on.
const NO_TOOL: &str = "context_gateway_refused";

pub(crate) const UNANSWERED: &str = "Context Gateway asked the user about this call, and got none of the answers that \
    it offered. No call of this reply was run. Do not repeat it unless the user asks for that.";

/// A call that runs nothing.
pub(crate) fn refusal_call(id: String, reason: &str) -> Call {
    Call { id, tool: NO_TOOL.to_owned(), input: format!(r#"{{"reason":{}}}"#, quote(reason)), is_text: false }
}

/// A call that puts a question to the user.
pub(crate) fn question_call(id: String, dialog: &Dialog, question: &Question) -> Call {
    let option = |offer: &LabelledChoice| dialog.option.replace(Marker::LABEL, &quote(offer.label));
    let options = raw::array(offered(dialog, question).into_iter().map(option));
    // The question comes last, since the model wrote parts of it.
    let text = quote(&format!("Context Gateway: {}\n\n{}", question.title, question.message));
    let input = dialog.input.replace(Marker::OPTIONS, &options).replace(Marker::QUESTION, &text);
    Call { id, tool: dialog.tool.to_owned(), input, is_text: false }
}

/// The answer that the user picked. What they typed freely counts only if it is exactly one of those.
pub(crate) fn answer_in(result: &ResultPart, dialog: &Dialog, question: &Question) -> Option<Choice> {
    let (before, after) = dialog.answer;
    let says =
        |line: &str, label: &str| line.trim().strip_prefix(before).and_then(|it| it.strip_suffix(after)) == Some(label);
    let texts = json::read(result.output(), strings).ok()?;
    let is_picked =
        |offer: &&LabelledChoice| texts.iter().flat_map(|text| text.lines()).any(|line| says(line, offer.label));
    offered(dialog, question).into_iter().find(is_picked).map(|offer| offer.choice)
}

/// The choices to offer. If the agent's dialog has too few options, "Always" is left out.
fn offered<'a>(dialog: &Dialog, question: &'a Question) -> Vec<&'a LabelledChoice> {
    let has_room = question.choices.len() <= dialog.max_options;
    question.choices.iter().filter(|offer| has_room || offer.choice != Choice::Always).collect()
}

fn strings(node: Node) -> Vec<String> {
    let children = node.elements().chain(node.members().map(|(_, value)| value));
    node.as_str().map(str::to_owned).into_iter().chain(children.flat_map(strings)).collect()
}
