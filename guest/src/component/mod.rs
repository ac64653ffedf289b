//! Exports the crate under the contract in `wit/`. It converts and forwards, and decides nothing.

mod convert;
mod recovery;

use std::cell::RefCell;
use std::rc::Rc;

use self::convert::Convert;
use self::wit::exports::context_gateway::plugin::{
    about, dialogue, documents, files, gateway, secrets, setup, telemetry, tools,
};
use crate::firewall::TextStream;
use crate::id::InvalidKey;
use crate::{Session, mutation, sanitize, tool};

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

    fn wording(remark: about::Remark) -> String {
        crate::about::wording(remark.convert())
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
        self.0.borrow_mut().begin_call(&call.convert());
    }

    fn compact_call(&self, call: tools::ToolCall) -> tools::Decision {
        self.0.borrow_mut().compact_call(&call.convert()).convert()
    }

    fn review_call(&self, call: tools::ToolCall, evidence: tools::Evidence) -> tools::Decision {
        self.0.borrow_mut().review_call(&call.convert(), evidence.convert()).convert()
    }

    fn end_call(&self, call_id: String) {
        self.0.borrow_mut().end_call(&call_id);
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
        let stream = RefCell::new(TextStream::new(&self.0.borrow().firewall, destination.convert()));
        gateway::TextStream::new(StreamResource { session: Rc::clone(&self.0), stream })
    }

    fn enter(&self, workplace: files::Workplace) {
        self.0.borrow_mut().enter(workplace.convert());
    }

    fn wanted_files(&self) -> Vec<files::WantedFile> {
        self.0.borrow_mut().firewall.wanted_files().convert()
    }

    fn learn_file(&self, path: String, entry: files::Entry) {
        self.0.borrow_mut().firewall.learn_file(&path, &entry.convert());
    }

    fn locate_file(&self, call_id: String, location: files::Location) {
        self.0.borrow_mut().restorer.locate_file(&call_id, location.convert());
    }

    fn choices(&self, call_id: String) -> Vec<dialogue::LabelledChoice> {
        self.0.borrow().restorer.choices(&call_id).convert()
    }

    fn choose(&self, call_id: String, choice: dialogue::Choice) {
        self.0.borrow_mut().restorer.choose(&call_id, choice.convert());
    }

    fn sync_grants(&self, on_disk: Vec<u8>) -> Option<String> {
        self.0.borrow_mut().restorer.grants.sync(&on_disk)
    }

    fn take_notices(&self) -> Vec<dialogue::Notice> {
        self.0.borrow_mut().take_notices().convert()
    }

    fn footer(&self) -> String {
        self.0.borrow().footer()
    }

    fn run_command(&self, arguments: String, facts: dialogue::HostFacts) -> dialogue::Reply {
        self.0.borrow_mut().run_command(&arguments, &facts.convert()).convert()
    }

    fn complete_command(&self, typed: String) -> Vec<dialogue::Completion> {
        self.0.borrow().complete_command(&typed).convert()
    }

    fn describe_secrets(&self, placeholders: Vec<String>) -> Vec<secrets::Secret> {
        self.0.borrow().describe_secrets(&placeholders).convert()
    }

    fn name_source(&self, path: Option<String>) {
        self.0.borrow_mut().firewall.name_source(path.as_deref());
    }

    fn find_secrets(&self, text: Vec<u8>, explains: bool) -> Checked<Vec<secrets::Sighting>> {
        self.0.borrow_mut().firewall.find_secrets(&text, explains).convert()
    }

    fn is_full(&self) -> bool {
        self.0.borrow().firewall.is_full()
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
