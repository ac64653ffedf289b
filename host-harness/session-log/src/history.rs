//! A session's history without its bodies, which are read one at a time on demand.

use std::collections::HashMap;

use anyhow::Result;
use context_gateway_json_edit::Fields;

use crate::{Agent, Call, EntryKind, Image, LineRef, Output, SessionFile, Visible};

/// One entry, with no text in it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Item {
    pub at: LineRef,
    pub kind: EntryKind,
    pub timestamp: Option<String>,
    pub visible: Visible,
}

/// One tool call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ListedCall {
    /// What its result is loaded by.
    pub id: String,
    /// The tool.
    pub tool_name: String,
    /// The reply that asked for it. `None` for a result whose call is not in the file.
    pub requested_at: Option<LineRef>,
    /// `None` if it never finished.
    pub result: Option<StoredResult>,
}

/// Where a result is stored, and what to expect there.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct StoredResult {
    pub at: LineRef,
    pub is_error: bool,
    pub text_bytes: u64,
    pub images: usize,
}

/// Why nothing was loaded.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum LoadError {
    #[error("that call belongs to another session")]
    OtherSession,
    #[error("the session has no such call")]
    UnknownCall,
    #[error("that call never finished, so it has no result")]
    Unfinished,
    #[error("the result has no such image")]
    UnknownImage,
    #[error("the file has been rewritten since it was listed")]
    Rewritten,
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

/// The index of one session file.
#[derive(Debug)]
pub struct History {
    file: SessionFile,
    items: Vec<Item>,
    calls: Vec<ListedCall>,
}

impl History {
    /// Reads through the file once.
    pub fn list(file: SessionFile) -> Result<Self> {
        let (mut items, mut calls) = (Vec::new(), Vec::new());
        let mut unfinished = HashMap::new();
        let mut reader = file.reader();
        for line in file.lines()? {
            let line = line?;
            let Some(entry) = line.text().and_then(|json| reader.read(json)) else { continue };
            items.push(Item { at: line.at, kind: entry.kind, timestamp: entry.timestamp, visible: entry.visible });
            for Call { id, tool_name, .. } in entry.calls {
                unfinished.insert(id.clone(), calls.len());
                calls.push(ListedCall { id, tool_name, requested_at: Some(line.at), result: None });
            }
            for output in entry.outputs {
                let (text_bytes, images) = (output.visible().text, output.images().count());
                let Output { call_id: id, tool_name, is_error, .. } = output;
                let position = unfinished.remove(&id).unwrap_or_else(|| {
                    calls.push(ListedCall { id, tool_name, requested_at: None, result: None });
                    calls.len() - 1
                });
                calls[position].result = Some(StoredResult { at: line.at, is_error, text_bytes, images });
            }
        }
        Ok(Self { file, items, calls })
    }

    /// The file that every reference points into.
    pub fn file(&self) -> &SessionFile {
        &self.file
    }

    /// Every entry, in file order.
    pub fn items(&self) -> &[Item] {
        &self.items
    }

    /// Every call, finished or not, in file order.
    pub fn calls(&self) -> &[ListedCall] {
        &self.calls
    }

    /// The result of a call, as JSON: Pi's message, or another agent's whole entry. There are several only where a
    /// provider gave several calls the same id.
    pub fn load_results(&self, session_id: &str, call_id: &str) -> Result<Vec<String>, LoadError> {
        let result = |entry: &str, _| match self.file.agent() {
            Agent::Pi => Fields::parse(entry)?.json("message").map(str::to_owned),
            _ => Some(entry.to_owned()),
        };
        self.stored(session_id, call_id)?.into_iter().map(|stored| self.load(stored, call_id, result)).collect()
    }

    /// One image of a call's result, counted from 0.
    pub fn load_image(&self, session_id: &str, call_id: &str, index: usize) -> Result<Image, LoadError> {
        let stored = self.stored(session_id, call_id)?;
        let mut images =
            stored.into_iter().flat_map(|stored| (0..stored.images).map(move |position| (stored, position)));
        let (stored, position) = images.nth(index).ok_or(LoadError::UnknownImage)?;
        self.load(stored, call_id, |_, output| output.images().nth(position).cloned())
    }

    fn stored(&self, session_id: &str, call_id: &str) -> Result<Vec<&StoredResult>, LoadError> {
        if session_id != self.file.id() {
            return Err(LoadError::OtherSession);
        }
        let mut calls = self.calls.iter().filter(|call| call.id == call_id).peekable();
        calls.peek().ok_or(LoadError::UnknownCall)?;
        let stored: Vec<_> = calls.filter_map(|call| call.result.as_ref()).collect();
        if stored.is_empty() { Err(LoadError::Unfinished) } else { Ok(stored) }
    }

    fn load<T>(
        &self,
        stored: &StoredResult,
        call_id: &str,
        pick: impl FnOnce(&str, Output) -> Option<T>,
    ) -> Result<T, LoadError> {
        let read = |json| {
            let outputs = self.file.reader().read(json)?.outputs;
            pick(json, outputs.into_iter().find(|output| output.call_id == call_id)?)
        };
        self.file.line(stored.at)?.text().and_then(read).ok_or(LoadError::Rewritten)
    }
}
