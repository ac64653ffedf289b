//! Lines add up to the file, every reference leads back to its line, and every listed result loads.
#![no_main]

use context_gateway_session_log::{History, SessionFile};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let stored = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&stored, bytes).unwrap();
    let Ok(file) = SessionFile::open(stored.path(), 1 << 20) else { return };
    // Damage to a compressed file or a store shows only when it is read.
    let Ok(lines) = file.lines().and_then(Iterator::collect::<Result<Vec<_>, _>>) else { return };

    let (mut whole, mut reader) = (Vec::new(), file.reader());
    for line in lines {
        assert_eq!(file.line(line.at).unwrap().bytes, line.bytes);
        let (before, entry, after) = line.split();
        whole.extend([before, entry, after].concat());
        let _ = line.text().map(|json| {
            (reader.read(json), context_gateway_session_log::original_strings(file.agent(), json, &mut |_| {}))
        });
    }
    let is_utf16 = matches!(bytes, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..]);
    assert!(is_utf16 || file.is_compressed() || file.is_in_store() || whole == bytes);

    let history = History::list(file).unwrap();
    for (call, result) in history.calls().iter().filter_map(|call| Some((call, call.result.as_ref()?))) {
        history.load_results(history.file().id(), &call.id).unwrap();
        assert!(result.images == 0 || history.load_image(history.file().id(), &call.id, 0).is_ok());
    }
});
