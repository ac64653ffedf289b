//! Spans are well formed, a stream does not depend on its reads, and redacting twice equals redacting once.
#![no_main]

use std::collections::BTreeSet;
use std::ops::Range;

use context_gateway_fuzz::open;
use context_gateway_guest::firewall::Destination;
use context_gateway_scanner::{Finding, Scanner, Stream};

type Spans = BTreeSet<(usize, usize)>;

/// All spans, and those of them that start a token or a known value which goes on in the next line.
fn streamed_spans(text: &[u8], read_size: usize) -> (Spans, Spans) {
    let (mut scanner, mut stream) = (Scanner::new(), Stream::default());
    let (mut spans, mut wrapped_starts, mut settled) = (Spans::new(), Spans::new(), Vec::new());
    let mut collect = |piece: &[u8], findings: &[Finding]| {
        let in_text = |span: &Range<usize>| (settled.len() + span.start, settled.len() + span.end);
        for found in findings {
            spans.extend(found.spans.iter().map(in_text));
            if found.spans.len() > 1 && (found.rule == "known-value" || found.rule == found.kind) {
                wrapped_starts.extend(found.spans[..found.spans.len() - 1].iter().map(in_text));
            }
        }
        settled.extend_from_slice(piece);
    };
    text.chunks(read_size).for_each(|chunk| stream.push(&mut scanner, chunk, &mut collect).unwrap());
    stream.finish(&mut scanner, &mut collect);
    assert_eq!(settled, text);
    (spans, wrapped_starts)
}

fn redacted(text: &[u8]) -> Vec<u8> {
    open(Vec::new()).session().firewall.redact_text(text.to_vec(), None, Destination::Display).unwrap().text
}

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let mut end = 0;
    for span in Scanner::new().scan(text, &Default::default()).into_iter().flat_map(|found| found.spans) {
        assert!(end <= span.start && span.start < span.end, "spans are ordered and not empty");
        end = span.end;
        assert!(!text[span.clone()].iter().any(|byte| b"\r\n".contains(byte)), "spans hold no line end");
        assert!(str::from_utf8(text).map_or(true, |text| text.get(span).is_some()), "spans cut no character");
    }
    let (in_pieces, _) = streamed_spans(text, text.len() % 13 + 1);
    // A wrapped value's start may not be told from other text until the next line has come.
    let (at_once, wrapped_starts) = streamed_spans(text, usize::MAX);
    assert_eq!(&in_pieces - &wrapped_starts, &at_once - &wrapped_starts, "reads do not matter");
    let once = redacted(text);
    assert!(redacted(&once) == once, "twice equals once");
});
