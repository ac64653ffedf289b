//! A host for the fuzz targets.

use context_gateway_guest::firewall::Destination;
use context_gateway_guest::flow::{Answer, Decision, Gateway, Need, Past, Surroundings, Task};
use context_gateway_guest::restore::Choice;
use context_gateway_guest::tool::{Caller, ToolCall};

/// Those of a live session in `/p/a`, with its home in `/h`.
pub fn surroundings(environment: Vec<(String, String)>) -> Surroundings {
    let [agent, directory, home] = ["pi", "/p/a", "/h"].map(String::from);
    Surroundings { agent, directory, home, environment, is_live: true, spare_key: vec![0; 32], ..Default::default() }
}

/// Such a session.
pub fn open(environment: Vec<(String, String)>) -> Gateway {
    let (mut gateway, task) = Gateway::open(surroundings(environment), Past::default());
    finish(&mut gateway, task, "");
    gateway
}

/// The placeholder of a value that the session knows.
pub fn placeholder_of(gateway: &Gateway, value: &str) -> String {
    let redacted = gateway.session().firewall.redact_text(value.into(), None, Destination::Provider);
    String::from_utf8(redacted.unwrap().text).unwrap()
}

/// The review of a call of the model's, as [`finish`] gives it.
pub fn review(gateway: &mut Gateway, tool: &str, input: &str, file: &str) -> (Decision, String) {
    let call = ToolCall {
        id: tool.into(),
        tool_name: tool.into(),
        input: input.into(),
        caller: Caller::Model,
        directory: None,
    };
    let task = gateway.review_call(call);
    finish(gateway, task, file)
}

/// Runs a task with a user who agrees to anything, and `file` at every path of the project. Gives all that it said too.
pub fn finish(gateway: &mut Gateway, mut task: Task, file: &str) -> (Decision, String) {
    let mut said = String::new();
    loop {
        let waiting = match task {
            Task::Waiting(waiting) => waiting,
            Task::Done(conclusion) => return (conclusion.decision, said),
        };
        let answer = match waiting.need {
            Need::Read(reading) if reading.path.starts_with("/p/") => Answer::Bytes(file.into()),
            Need::Locate(path) => Answer::Path(path),
            Need::Ask(question) => {
                said += &question.message;
                Answer::Choice(Choice::Once)
            }
            Need::Random(count) => Answer::Bytes(vec![7; count as usize]),
            _ => Answer::Nothing,
        };
        task = gateway.resume(waiting.ticket, answer);
    }
}
