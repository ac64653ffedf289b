//! The store's files, as the manual describes them. Users have such files, so this test only ever gains formats.

use chacha20poly1305::XChaCha20Poly1305;
use chacha20poly1305::aead::{Aead, KeyInit, Payload};
use serde_json::json;

use crate::host::{Host, placeholders};
use crate::secrets::token;

#[test]
fn a_file_of_format_one_opens() {
    let placeholder = placeholders(&Host::with(&[]).prints("issue", &token("format"))).remove(0);
    let (kind, id) = placeholder["<SECRET:".len()..].trim_end_matches('>').split_once(':').unwrap();
    let secret = json!({
        "id": id, "kind": kind, "name": "CI_TOKEN", "source": null, "hosts": [], "isFirm": true,
        "forms": [{ "id": id, "value": token("format"), "isUnescaped": true }],
    });
    let entry = json!({ "secret": secret, "isAdded": true, "usedAt": u32::MAX, "keepDays": 30 }).to_string();
    let (mut key, nonce) = ([0; 32], [7; 24]);
    hkdf::Hkdf::<sha2::Sha256>::new(None, &[b'0'; 64]).expand(b"context-gateway store 1", &mut key).unwrap();
    let payload = Payload { msg: entry.as_bytes(), aad: b"CGSTORE1" };
    let sealed = XChaCha20Poly1305::new(&key.into()).encrypt(&nonce.into(), payload).unwrap();

    let mut host = Host::with(&[]);
    let path = format!("/home/ann/.local/state/context-gateway/store/{id}-07070707.added");
    host.disk.insert(path, [&b"CGSTORE1"[..], &nonce, &sealed].concat());

    assert_eq!(host.bash(&format!("deploy {placeholder}")), Ok(format!("deploy {}", token("format"))));
}
