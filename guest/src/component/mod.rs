//! Exports the crate under the contract in `wit/`. It converts and forwards, and decides nothing.

mod convert;

use std::cell::RefCell;
use std::rc::Rc;

use self::convert::Convert;
use self::wit::exports::context_gateway::plugin::{about, documents, gateway, secrets, setup, telemetry, tools};
use crate::firewall::{InvalidKey, TextStream};
use crate::{Session, mutation, restore, sanitize, tool};

#[allow(unsafe_code, missing_docs, clippy::all)]
mod wit {
    use super::Plugin;

    wit_bindgen::generate!({ path: "../wit", world: "plugin" });
    export!(Plugin);
}

type Checked<T> = Result<T, documents::InputError>;

struct Plugin;

impl about::Guest for Plugin {
    fn describe() -> about::Description {
        crate::about::describe().convert()
    }
}

impl telemetry::Guest for Plugin {
    fn classify(tool_name: String) -> telemetry::ToolClass {
        tool::ToolClass::of(&tool_name).convert()
    }
}

impl gateway::Guest for Plugin {
    type Session = SessionResource;
    type TextStream = StreamResource;

    fn plan_enrichment(input: String, result: tools::ToolResult) -> Option<Vec<String>> {
        mutation::plan_enrichment(&input, &result.convert())
    }

    fn sanitize_request(payload: String, selected: Option<gateway::Model>) -> Checked<Vec<documents::Edit>> {
        sanitize::sanitize(&payload, selected.map(Convert::convert).as_ref()).convert()
    }
}

struct SessionResource(Rc<RefCell<Session>>);

impl gateway::GuestSession for SessionResource {
    fn open(settings: setup::Settings) -> Result<gateway::Session, setup::OpenError> {
        let session = Session::open(&settings.convert()).map_err(|InvalidKey| setup::OpenError::InvalidKey)?;
        Ok(gateway::Session::new(Self(Rc::new(RefCell::new(session)))))
    }

    fn status(&self) -> setup::Status {
        self.0.borrow().status().convert()
    }

    fn telemetry(&self) -> telemetry::Snapshot {
        self.0.borrow().observer.snapshot().convert()
    }

    fn set_mode(&self, mode: setup::Mode) -> Result<(), setup::ModeError> {
        self.0.borrow_mut().observer.set_mode(mode.convert()).convert()
    }

    fn lifecycle(&self, _event: setup::LifecycleEvent) {
        self.0.borrow_mut().observer.reset();
    }

    fn recall(&self, history: String) {
        self.0.borrow_mut().firewall.recall(&history);
    }

    fn allow(&self, placeholder: String, user_config: setup::ConfigLayer) -> Result<String, setup::AllowError> {
        self.0.borrow_mut().allow(&placeholder, &user_config.convert()).convert()
    }

    fn revision(&self) -> u64 {
        self.0.borrow().firewall.revision()
    }

    fn begin_call(&self, call: tools::ToolCall) {
        self.0.borrow_mut().observer.begin_call(&call.convert());
    }

    fn compact_call(&self, call: tools::ToolCall) -> tools::Decision {
        self.0.borrow_mut().compact_call(&call.convert()).convert()
    }

    fn review_call(&self, call: tools::ToolCall, evidence: tools::Evidence) -> tools::Decision {
        restore::review(&mut self.0.borrow_mut().firewall, &call.convert(), &evidence.convert()).convert()
    }

    fn end_call(&self, call_id: String) {
        self.0.borrow_mut().observer.end_call(&call_id);
    }

    fn observe_result(&self, result: tools::ToolResult) -> Option<telemetry::Observation> {
        self.0.borrow_mut().observer.observe(&result.convert()).convert()
    }

    fn normalize_result(&self, result: tools::ToolResult) -> tools::Normalization {
        self.0.borrow().normalize(&result.convert()).convert()
    }

    fn redact_result(&self, result: tools::ToolResult) -> Checked<secrets::Redaction> {
        self.0.borrow_mut().firewall.redact_result(&result.convert()).convert()
    }

    fn redact_message(&self, message: String) -> Checked<secrets::Redaction> {
        self.0.borrow_mut().firewall.redact_message(&message).convert()
    }

    fn redact_record(&self, record: String, destination: secrets::Destination) -> Checked<secrets::Redaction> {
        self.0.borrow_mut().firewall.redact_record(&record, destination.convert()).convert()
    }

    fn redact_request(&self, payload: String) -> Checked<secrets::Redaction> {
        self.0.borrow_mut().firewall.redact_request(&payload).convert()
    }

    fn redact_text(&self, text: Vec<u8>, destination: secrets::Destination) -> Checked<secrets::RedactedText> {
        self.0.borrow_mut().firewall.redact_text(text, destination.convert()).convert()
    }

    fn open_stream(&self, destination: secrets::Destination) -> gateway::TextStream {
        let stream = RefCell::new(TextStream::new(destination.convert()));
        gateway::TextStream::new(StreamResource { session: Rc::clone(&self.0), stream })
    }
}

struct StreamResource {
    session: Rc<RefCell<Session>>,
    stream: RefCell<TextStream>,
}

impl gateway::GuestTextStream for StreamResource {
    fn push(&self, chunk: Vec<u8>) -> Checked<secrets::RedactedText> {
        self.stream.borrow_mut().push(&mut self.session.borrow_mut().firewall, chunk).convert()
    }

    fn finish(&self) -> secrets::RedactedText {
        self.stream.borrow_mut().finish(&mut self.session.borrow_mut().firewall).convert()
    }
}
