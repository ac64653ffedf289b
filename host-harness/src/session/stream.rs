//! Text that arrives in pieces.

use wasmtime::component::ResourceAny;

use super::{Context, Session};
use crate::Fault;
use crate::bindings::Exports;
use crate::types::{Destination, RedactedText};

impl Session {
    /// Starts on text that arrives in pieces. `source` is the path of the file that it comes from.
    pub fn stream(&mut self, source: Option<&str>, destination: Destination) -> Result<TextStream<'_>, Fault> {
        let stream = self.call(0, |api, store, session| api.call_open_stream(store, session, source, destination))?;
        Ok(TextStream { session: self, stream, unsettled_bytes: 0 })
    }
}

/// Text being redacted as it arrives. After a [`Fault`], what it held back is lost and every call fails.
pub struct TextStream<'a> {
    session: &'a mut Session,
    stream: ResourceAny,
    unsettled_bytes: usize,
}

impl TextStream<'_> {
    /// Takes more bytes, and returns the redacted text that later input can no longer change.
    pub fn push(&mut self, chunk: &[u8]) -> Result<RedactedText, Fault> {
        self.unsettled_bytes += chunk.len();
        let settled = self.call(|exports, store, stream| {
            exports.context_gateway_plugin_gateway().text_stream().call_push(store, stream, chunk, false)
        })??;
        self.unsettled_bytes = self.unsettled_bytes.saturating_sub(settled.text.len());
        Ok(settled)
    }

    /// Returns all that was held back.
    pub fn finish(mut self) -> Result<RedactedText, Fault> {
        Ok(self.call(|exports, store, stream| {
            exports.context_gateway_plugin_gateway().text_stream().call_push(store, stream, &[], true)
        })??)
    }

    fn call<T>(
        &mut self,
        call: impl FnOnce(&Exports, Context, ResourceAny) -> wasmtime::Result<T>,
    ) -> Result<T, Fault> {
        // A stream does not outlive its instance.
        self.session.live.as_ref().ok_or(Fault::Trapped)?;
        self.session.call_exports(self.unsettled_bytes, |exports, store, _| call(exports, store, self.stream))
    }
}

impl Drop for TextStream<'_> {
    fn drop(&mut self) {
        let _ = self.call(|_, store, stream| stream.resource_drop(store));
    }
}
