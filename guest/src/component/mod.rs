//! Exports the crate under the contract in `wit/`. It converts and forwards, and decides nothing.

mod convert;
mod recovery;

use std::cell::RefCell;
use std::rc::Rc;

use self::convert::Convert;
use self::wit::exports::context_gateway::plugin::{
    about, dialogue, documents, gateway, secrets, setup, tasks, telemetry, tools,
};
use crate::firewall::TextStream;
use crate::flow::Gateway;

#[allow(unsafe_code, missing_docs, clippy::all)]
mod wit {
    use super::Plugin;

    wit_bindgen::generate!({ path: "../wit", world: "plugin" });
    export!(Plugin);
}

/// Faster and smaller than the standard one.
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();

type Checked<T> = Result<T, documents::InputError>;

struct Plugin;

impl about::Guest for Plugin {
    fn describe() -> about::Description {
        crate::about::describe().convert()
    }
}

impl gateway::Guest for Plugin {
    type Session = SessionResource;
    type TextStream = StreamResource;
}

struct SessionResource(Rc<RefCell<Gateway>>);

impl gateway::GuestSession for SessionResource {
    fn open(workplace: setup::Workplace, past: setup::Past) -> (gateway::Session, tasks::Task) {
        let (gateway, task) = Gateway::open(workplace.convert(), past.convert());
        (gateway::Session::new(Self(Rc::new(RefCell::new(gateway)))), task.convert())
    }

    fn resume(&self, ticket: u32, answer: tasks::Answer) -> tasks::Task {
        self.0.borrow_mut().resume(ticket, answer.convert()).convert()
    }

    fn review_call(&self, call: tools::ToolCall) -> tasks::Task {
        self.0.borrow_mut().review_call(call.convert()).convert()
    }

    fn redact_result(&self, result: tools::ToolResult, has_handlers: bool) -> tasks::Task {
        self.0.borrow_mut().redact_result(result.convert(), has_handlers).convert()
    }

    fn end_call(&self, call_id: String) -> tasks::Task {
        self.0.borrow_mut().end_call(call_id).convert()
    }

    fn redact_record(&self, record: String, destination: secrets::Destination) -> tasks::Task {
        self.0.borrow_mut().redact_record(record, destination.convert()).convert()
    }

    fn redact_request(&self, payload: String, selected: Option<gateway::Model>) -> tasks::Task {
        self.0.borrow_mut().redact_request(payload, selected.convert()).convert()
    }

    fn relay(&self, traffic: gateway::Traffic) -> tasks::Task {
        self.0.borrow_mut().relay(traffic.convert()).convert()
    }

    fn redact_file(&self, path: String) -> tasks::Task {
        self.0.borrow_mut().redact_file(path).convert()
    }

    fn recall(&self, entries: Vec<String>) -> tasks::Task {
        self.0.borrow_mut().recall(entries).convert()
    }

    fn run_command(&self, arguments: String, host_problems: Vec<String>) -> tasks::Task {
        self.0.borrow_mut().run_command(arguments, host_problems).convert()
    }

    fn lifecycle(&self, event: setup::LifecycleEvent) -> tasks::Task {
        self.0.borrow_mut().lifecycle(event.convert()).convert()
    }

    fn status(&self) -> setup::Status {
        self.0.borrow().session().status().convert()
    }

    fn telemetry(&self) -> telemetry::Snapshot {
        self.0.borrow().session().telemetry().convert()
    }

    fn complete_command(&self, typed: String) -> Vec<dialogue::Completion> {
        self.0.borrow().session().complete_command(&typed).convert()
    }

    fn describe_secrets(&self, placeholders: Vec<String>) -> Vec<secrets::Secret> {
        self.0.borrow().session().describe_secrets(&placeholders).convert()
    }

    fn find_secrets(&self, text: Vec<u8>, source: Option<String>, explains: bool) -> Checked<Vec<secrets::Sighting>> {
        self.0.borrow().session().firewall.find_secrets(&text, source.as_deref(), explains).convert()
    }

    fn redact_text(
        &self,
        text: Vec<u8>,
        source: Option<String>,
        destination: secrets::Destination,
    ) -> Checked<secrets::RedactedText> {
        self.0.borrow().session().firewall.redact_text(text, source.as_deref(), destination.convert()).convert()
    }

    fn open_stream(&self, source: Option<String>, destination: secrets::Destination) -> gateway::TextStream {
        let stream = TextStream::new(&self.0.borrow().session().firewall, source.as_deref(), destination.convert());
        gateway::TextStream::new(StreamResource { gateway: Rc::clone(&self.0), stream: RefCell::new(stream) })
    }

    fn observe_result(&self, result: tools::ToolResult) -> Option<telemetry::Observation> {
        self.0.borrow().session().observe_result(&result.convert()).convert()
    }
}

struct StreamResource {
    gateway: Rc<RefCell<Gateway>>,
    stream: RefCell<TextStream>,
}

impl gateway::GuestTextStream for StreamResource {
    fn push(&self, chunk: Vec<u8>, is_last: bool) -> Checked<secrets::RedactedText> {
        let (gateway, mut stream) = (self.gateway.borrow(), self.stream.borrow_mut());
        let firewall = &mut gateway.session().firewall;
        if is_last { stream.push_last(firewall, chunk) } else { stream.push(firewall, chunk) }.convert()
    }
}
