//! A session's history without its bodies, which are read one at a time on demand.

use std::collections::HashMap;

use anyhow::Result;

use crate::{Entry, EntryKind, LineRef, SessionFile, Visible};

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

/// An image from a result.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Image {
    pub mime_type: String,
    pub base64: String,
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
        for line in file.lines()? {
            let line = line?;
            let Some(entry) = line.text().and_then(Entry::parse) else { continue };
            let visible = entry.visible();
            items.push(Item { at: line.at, kind: entry.kind(), timestamp: entry.timestamp(), visible });
            for call in entry.tool_calls() {
                unfinished.insert(call.id.clone(), calls.len());
                calls.push(ListedCall {
                    id: call.id,
                    tool_name: call.tool_name,
                    requested_at: Some(line.at),
                    result: None,
                });
            }
            if let Some(result) = entry.tool_result() {
                let position = unfinished.remove(&result.call_id).unwrap_or_else(|| {
                    let (id, tool_name) = (result.call_id, result.tool_name);
                    calls.push(ListedCall { id, tool_name, requested_at: None, result: None });
                    calls.len() - 1
                });
                calls[position].result = Some(StoredResult {
                    at: line.at,
                    is_error: result.is_error,
                    text_bytes: visible.text,
                    images: entry.images().count(),
                });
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

    /// The result of a call, as JSON. There are several only where a provider gave several calls the same id.
    pub fn load_results(&self, session_id: &str, call_id: &str) -> Result<Vec<String>, LoadError> {
        let result =
            |entry: Entry| Some(entry.tool_result().filter(|result| result.call_id == call_id)?.json.to_owned());
        self.stored(session_id, call_id)?.into_iter().map(|stored| self.load(stored, result)).collect()
    }

    /// One image of a call's result, counted from 0.
    pub fn load_image(&self, session_id: &str, call_id: &str, index: usize) -> Result<Image, LoadError> {
        let stored = self.stored(session_id, call_id)?;
        let mut images =
            stored.into_iter().flat_map(|stored| (0..stored.images).map(move |position| (stored, position)));
        let (stored, position) = images.nth(index).ok_or(LoadError::UnknownImage)?;
        self.load(stored, |entry| entry.images().nth(position).map(|(mime_type, base64)| Image { mime_type, base64 }))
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

    fn load<T>(&self, stored: &StoredResult, pick: impl FnOnce(Entry) -> Option<T>) -> Result<T, LoadError> {
        self.file.line(stored.at)?.text().and_then(Entry::parse).and_then(pick).ok_or(LoadError::Rewritten)
    }
}
