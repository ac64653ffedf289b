//! Format 1 of a file in the store: `CGSTORE1`, a random nonce of 24 bytes, then XChaCha20-Poly1305 of the contents,
//! with the first eight bytes as associated data. The key is HKDF-SHA-256 of the user's.

use chacha20poly1305::aead::{Aead, KeyInit, Payload};
use chacha20poly1305::{XChaCha20Poly1305, XNonce};
use hkdf::Hkdf;
use sha2::Sha256;

use crate::id::Key;

const HEADER: &[u8] = b"CGSTORE1";
const PURPOSE: &[u8] = b"context-gateway store 1";
pub(crate) const NONCE_BYTES: usize = 24;

pub(crate) struct Seal(XChaCha20Poly1305);

impl Seal {
    pub fn new(key: &Key) -> Self {
        let mut derived = [0; 32];
        let hkdf = Hkdf::<Sha256>::new(None, key.digits.to_ascii_lowercase().as_bytes());
        hkdf.expand(PURPOSE, &mut derived).expect("HKDF gives far more than 32 bytes");
        Self(XChaCha20Poly1305::new(&derived.into()))
    }

    pub fn close(&self, contents: &[u8], nonce: [u8; NONCE_BYTES]) -> Vec<u8> {
        let sealed = self.0.encrypt(&nonce.into(), Payload { msg: contents, aad: HEADER });
        [HEADER, &nonce, &sealed.expect("the cipher's limit is far beyond our memory")].concat()
    }

    /// `None` if the file is damaged, has another format, or was sealed under another key.
    pub fn open(&self, file: &[u8]) -> Option<Vec<u8>> {
        let (nonce, sealed) = file.strip_prefix(HEADER)?.split_first_chunk::<NONCE_BYTES>()?;
        self.0.decrypt(&XNonce::from(*nonce), Payload { msg: sealed, aad: HEADER }).ok()
    }
}
