//! Lines add up to the file, every reference leads back to its line, and every listed result loads.
#![no_main]

use context_gateway_session_log::{Entry, History, SessionFile};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let stored = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&stored, bytes).unwrap();
    let Ok(file) = SessionFile::open(stored.path(), 1 << 20) else { return };

    let mut whole = Vec::new();
    for line in file.lines().unwrap().map(Result::unwrap) {
        assert_eq!(file.line(line.at).unwrap().bytes, line.bytes);
        let (before, entry, after) = line.split();
        whole.extend([before, entry, after].concat());
        if let Some(entry) = line.text().and_then(Entry::parse) {
            let _ = (entry.text(), entry.first_kept(), entry.id(), entry.parent_id());
        }
    }
    let is_utf16 = matches!(bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]);
    assert!(is_utf16 || whole == bytes);

    let history = History::list(file).unwrap();
    for (call, result) in history.calls().iter().filter_map(|call| Some((call, call.result.as_ref()?))) {
        history.load_results(history.file().id(), &call.id).unwrap();
        assert!(result.images == 0 || history.load_image(history.file().id(), &call.id, 0).is_ok());
    }
});
