//! Server-sent events, cut from a stream so that one which is not changed goes on byte for byte.

use std::mem;

use super::super::raw::text_at;

/// One event, with the blank line that ends it.
pub(super) struct Event {
    pub bytes: Vec<u8>,
    pub data: String,
}

impl Event {
    /// An event with this data. Its `event:` line repeats the data's `type`, if there is one.
    pub fn of(data: String) -> Self {
        let kind = text_at(&data, &["type"]);
        let name = if kind.is_empty() { kind } else { format!("event: {}\n", kind.escape_debug()) };
        // A raw line break in JSON is only whitespace, and would end the `data:` line.
        Self { bytes: format!("{name}data: {}\n\n", data.replace(['\n', '\r'], " ")).into(), data }
    }

    /// An empty comment, which keeps a connection alive and means nothing to its reader.
    pub fn comment() -> Self {
        Self { bytes: b":\n\n".to_vec(), data: String::new() }
    }

    fn read(bytes: Vec<u8>) -> Self {
        let text = String::from_utf8_lossy(&bytes);
        let lines = text.trim_start_matches('\u{FEFF}').lines().filter_map(|line| line.strip_prefix("data:"));
        Self { data: lines.map(str::trim).collect::<Vec<_>>().join("\n"), bytes }
    }
}

#[derive(Default)]
pub(super) struct Splitter {
    unfinished: Vec<u8>,
}

impl Splitter {
    /// The events that these bytes complete.
    pub fn push(&mut self, bytes: &[u8]) -> Vec<Event> {
        let mut events = Vec::new();
        for line in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.unfinished.extend_from_slice(line);
            if self.unfinished.ends_with(b"\n\n") || self.unfinished.ends_with(b"\n\r\n") {
                events.push(self.rest());
            }
        }
        events
    }

    /// What has come since the last whole event.
    pub fn rest(&mut self) -> Event {
        Event::read(mem::take(&mut self.unfinished))
    }

    pub fn held_bytes(&self) -> usize {
        self.unfinished.len()
    }
}
