//! The text that an agent wraps a command's output in, such as `Output: … Exit Code: 0`. It is scanned separately, so
//! that the output's first line is read as a line of its own.

use std::ops::Range;

use crate::Agent;

/// How one agent frames output.
pub struct Frame {
    /// How the result begins.
    pub opening: &'static str,
    /// The output follows the first of these.
    pub label: &'static str,
    /// How each of the lines after it begins. There is at least one.
    pub trailers: &'static [&'static str],
}

impl Frame {
    /// Where the output lies in a result that some agent has framed.
    pub fn output_in(result: &[u8]) -> Option<Range<usize>> {
        Agent::tables().flat_map(|table| &table.frame).find_map(|frame| frame.find(result))
    }

    fn find(&self, result: &[u8]) -> Option<Range<usize>> {
        let result = result.starts_with(self.opening.as_bytes()).then(|| str::from_utf8(result).ok())??;
        let start = result.find(self.label)? + self.label.len();
        let is_trailer = |line: &&str| self.trailers.iter().any(|trailer| line.starts_with(trailer));
        let trailers = result[start..].split_inclusive('\n').skip(1).collect::<Vec<_>>();
        let length: usize = trailers.into_iter().rev().take_while(is_trailer).map(str::len).sum();
        (length > 0).then(|| start..result.len() - length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_output_is_found_between_an_agents_own_words() {
        for (result, output) in [
            ("<untrusted_context>\nOutput: a\nb\nProcess Group PGID: 7\n</untrusted_context>", Some("a\nb\n")),
            ("Command: x\nDirectory: (root)\nOutput: Error: a\nError: (none)\nExit Code: 0", Some("Error: a\n")),
            ("Command: x\nOutput: a\nand more", None),
        ] {
            assert_eq!(Frame::output_in(result.as_bytes()).map(|span| &result[span]), output);
        }
    }
}
