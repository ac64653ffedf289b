//! Notices that wait until the user can see them.

use std::mem;

/// The most notices that wait, not counting warnings.
const MAX_PLAIN_NOTICES: usize = 32;

/// Keeps every warning, since one may say to rotate a secret. Other notices are only counted once there are too many.
#[derive(Default)]
pub struct NoticeQueue {
    texts: Vec<String>,
    plain_count: usize,
}

impl NoticeQueue {
    /// A notice that is already waiting is not added again.
    pub fn push(&mut self, text: String, is_warning: bool) {
        if self.texts.contains(&text) {
            return;
        }
        self.plain_count += usize::from(!is_warning);
        if is_warning || self.plain_count <= MAX_PLAIN_NOTICES {
            self.texts.push(text);
        }
    }

    /// Empties the queue. The last notice says how many were dropped, if any were.
    pub fn take(&mut self) -> Vec<String> {
        let Self { mut texts, plain_count } = mem::take(self);
        if let dropped @ 1.. = plain_count.saturating_sub(MAX_PLAIN_NOTICES) {
            texts.push(format!("Context Gateway: notices left out: {dropped}. Every warning is shown"));
        }
        texts
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_warning_is_dropped_and_other_notices_are_counted() {
        let mut queue = NoticeQueue::default();
        for number in 0..40 {
            queue.push(format!("hid {number}"), false);
            queue.push(format!("rotate {number}"), true);
            queue.push(format!("rotate {number}"), true);
        }
        let texts = queue.take();
        let count = |start| texts.iter().filter(|text| text.starts_with(start)).count();
        assert_eq!((count("hid"), count("rotate")), (32, 40));
        assert!(texts.last().unwrap().contains("left out: 8."));
        assert!(queue.take().is_empty());
    }
}
