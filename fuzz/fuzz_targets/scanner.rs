//! Spans are well formed, a stream does not depend on its reads, and redacting twice equals redacting once.
#![no_main]

use std::collections::BTreeSet;
use std::ops::Range;

use context_gateway_fuzz::open;
use context_gateway_guest::firewall::Destination;
use context_gateway_scanner::{Finding, Scanner, Stream};

type Spans = BTreeSet<(usize, usize)>;

fn streamed_spans(text: &[u8], read_size: usize) -> Spans {
    let (mut scanner, mut stream) = (Scanner::new(), Stream::default());
    let (mut spans, mut settled) = (Spans::new(), Vec::new());
    let mut collect = |piece: &[u8], findings: &[Finding]| {
        let in_text = |span: &Range<usize>| (settled.len() + span.start, settled.len() + span.end);
        spans.extend(findings.iter().flat_map(|found| &found.spans).map(in_text));
        settled.extend_from_slice(piece);
    };
    text.chunks(read_size).for_each(|chunk| stream.push(&mut scanner, chunk, &mut collect).unwrap());
    stream.finish(&mut scanner, &mut collect);
    assert_eq!(settled, text);
    spans
}

/// The spans that start a token or a known value which goes on in the next line.
fn wrapped_starts(text: &[u8], findings: &[Finding]) -> Spans {
    let mut starts = Spans::new();
    for (index, found) in findings.iter().enumerate() {
        let (last, earlier) = found.spans.split_last().unwrap();
        // A longer finding may have absorbed the value's last line.
        let is_cut_short = findings.get(index + 1).is_some_and(|next| {
            matches!(&text[last.end..next.spans[0].start], b"\n" | b"\r\n" | b"\r")
                && Scanner::new().scan(&text[last.clone()], &Default::default()).is_empty()
        });
        if found.rule == "known-value" || found.rule == found.kind {
            starts.extend(earlier.iter().chain(is_cut_short.then_some(last)).map(|span| (span.start, span.end)));
        }
    }
    starts
}

fn redacted(text: &[u8]) -> Vec<u8> {
    open(Vec::new()).session().firewall.redact_text(text.to_vec(), None, Destination::Display).unwrap().text
}

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let findings = Scanner::new().scan(text, &Default::default());
    let mut end = 0;
    for span in findings.iter().flat_map(|found| found.spans.clone()) {
        assert!(end <= span.start && span.start < span.end, "spans are ordered and not empty");
        end = span.end;
        assert!(!text[span.clone()].iter().any(|byte| b"\r\n".contains(byte)), "spans hold no line end");
        assert!(str::from_utf8(text).map_or(true, |text| text.get(span).is_some()), "spans cut no character");
    }
    let [in_pieces, at_once] = [text.len() % 13 + 1, usize::MAX].map(|read_size| streamed_spans(text, read_size));
    // A wrapped value's start may not be told from other text until the next line has come.
    let excused = wrapped_starts(text, &findings);
    assert_eq!(&in_pieces - &excused, &at_once - &excused, "reads do not matter");
    let once = redacted(text);
    assert!(redacted(&once) == once, "twice equals once");
});
