//! Spans are well formed, a stream does not depend on its reads, and redacting twice equals redacting once.
#![no_main]

use context_gateway_guest::firewall::Destination;
use context_gateway_guest::{Session, Settings};
use context_gateway_scanner::{Finding, Scanner, Stream};

fn streamed_spans(text: &[u8], read_size: usize) -> Vec<(usize, usize)> {
    let (mut scanner, mut stream) = (Scanner::new(), Stream::default());
    let (mut spans, mut settled) = (Vec::new(), Vec::new());
    let mut collect = |piece: &[u8], findings: &[Finding]| {
        let start = settled.len();
        spans.extend(findings.iter().flat_map(|found| &found.spans).map(|span| (start + span.start, start + span.end)));
        settled.extend_from_slice(piece);
    };
    text.chunks(read_size).for_each(|chunk| stream.push(&mut scanner, chunk, &mut collect).unwrap());
    stream.finish(&mut scanner, &mut collect);
    assert_eq!(settled, text);
    // The short start of a wrapped token cannot be told until the next line has come.
    spans.retain(|&(start, end)| end - start >= 20 || !matches!(text.get(end), Some(b'\r' | b'\n')));
    spans
}

fn redacted(text: &[u8]) -> Vec<u8> {
    let mut session = Session::open(&Settings { key: vec![b'0'; 64], config: vec![], environment: vec![] }).unwrap();
    session.firewall.redact_text(text.to_vec(), Destination::Display).unwrap().text
}

libfuzzer_sys::fuzz_target!(|text: &[u8]| {
    let mut end = 0;
    for span in Scanner::new().scan(text, &Default::default()).into_iter().flat_map(|found| found.spans) {
        assert!(end <= span.start && span.start < span.end, "spans are ordered and not empty");
        end = span.end;
        assert!(!text[span.clone()].iter().any(|byte| b"\r\n".contains(byte)), "spans hold no line end");
        assert!(str::from_utf8(text).map_or(true, |text| text.get(span).is_some()), "spans cut no character");
    }
    assert_eq!(streamed_spans(text, text.len() % 13 + 1), streamed_spans(text, usize::MAX), "reads do not matter");
    let once = redacted(text);
    assert!(redacted(&once) == once, "twice equals once");
});
