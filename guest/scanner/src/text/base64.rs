//! Tells what a stretch of base64 holds.

use base64::Engine;
use base64::alphabet::STANDARD;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};

use super::{ANY_BASE64, Text};

/// Output is often cut short, so neither padding nor clean last bits are asked for.
pub(crate) const ENGINE: GeneralPurpose = GeneralPurpose::new(
    &STANDARD,
    GeneralPurposeConfig::new()
        .with_encode_padding(false)
        .with_decode_allow_trailing_bits(true)
        .with_decode_padding_mode(DecodePaddingMode::Indifferent),
);

/// What the first bytes of some data show it to be.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Content {
    Text,
    PrivateKey,
    /// A certificate, a public key or a signature.
    Public,
    /// An image, an archive or the like.
    File,
    Unknown,
}

fn standard(byte: u8) -> u8 {
    match byte {
        b'-' => b'+',
        b'_' => b'/',
        _ => byte,
    }
}

/// Decodes the base64 that `text` starts with.
pub(crate) fn decode(text: &[u8]) -> Vec<u8> {
    let length = ANY_BASE64.end(text, 0);
    let usable: Vec<u8> = text[..length - usize::from(length % 4 == 1)].iter().copied().map(standard).collect();
    ENGINE.decode(usable).unwrap_or_default()
}

/// The text that `value` encodes, if all of it is base64 and all of that is text.
pub(crate) fn decode_text(value: &[u8]) -> Option<Vec<u8>> {
    let is_base64 = value.rest(ANY_BASE64.end(value, 0)).iter().all(|&byte| byte == b'=');
    (is_base64 && content(value) == Content::Text).then(|| decode(value)).filter(|decoded| is_text(decoded))
}

/// The end of the `=` or `==` at `from`, or `from` if there is none.
pub(crate) fn padding_end(text: &[u8], from: usize) -> usize {
    text.up_to(from + "==".len()).forward(from, |byte| byte == b'=')
}

/// Looks at the start of `base64` only.
pub(crate) fn content(base64: &[u8]) -> Content {
    let mut head = [0; 48];
    let length = ANY_BASE64.end(base64.up_to(head.len()), 0) / 4 * 4;
    head.iter_mut().zip(base64).for_each(|(slot, &byte)| *slot = standard(byte));
    let mut bytes = [0; 36];
    let decoded = ENGINE.decode_slice(&head[..length], &mut bytes).unwrap_or(0);
    content_of_bytes(&bytes[..decoded])
}

pub(crate) fn content_of_bytes(bytes: &[u8]) -> Content {
    const FILES: [&[u8]; 14] = [
        b"\x89PNG",
        b"\xff\xd8\xff",
        b"GIF8",
        b"RIFF",
        b"%PDF",
        b"PK\x03\x04",
        b"\x1f\x8b\x08",
        b"\x7fELF",
        b"\0asm",
        b"wOF2",
        b"wOFF",
        b"\xfd7zXZ",
        b"BZh9",
        b"\x28\xb5\x2f\xfd",
    ];
    match bytes {
        [] => Content::Unknown,
        [0x30, ..] if let Some(content) = der_content(bytes) => content,
        _ if bytes.starts_with(b"openssh-key-v1\0") => Content::PrivateKey,
        [0, 0, 0, _, b's', b's', b'h', b'-', ..] | [0, 0, 0, _, b'e', b'c', b'd', b's', b'a', ..] => Content::Public,
        // An OpenPGP packet of version 4: a secret key, or else a public key or signature.
        [0x95, 0..=15, _, 4, ..] if bytes.len() > 8 && matches!(bytes[8], 1 | 17) => Content::PrivateKey,
        [0x99 | 0x89, 0..=4, _, 4, ..] | [0x88 | 0x98, _, 4, 0 | 1 | 0x13, ..] => Content::Public,
        _ if FILES.iter().any(|magic| bytes[0] == magic[0] && bytes.starts_with(magic)) => Content::File,
        _ if is_text(bytes) => Content::Text,
        _ => Content::Unknown,
    }
}

/// Classifies DER. A private key starts with a version number, or with the OID of the scheme that encrypts it.
fn der_content(bytes: &[u8]) -> Option<Content> {
    const PKCS: &[u8] = b"\x2a\x86\x48\x86\xf7\x0d\x01";
    let inside = |sequence: &[u8]| 2 + usize::from(sequence.at(1).saturating_sub(0x80));
    let body = bytes.rest(inside(bytes));
    match body {
        [2, 1, 0, 2 | 0x30, ..] | [2, 1, 1, 4 | 0x30, ..] | [2, 1, 3, 0x30, ..] => Some(Content::PrivateKey),
        [0x30, ..] => match body.rest(inside(body)) {
            [6, _, name @ ..] if name.starts_with(PKCS) && matches!(name.at(7), 5 | 12) => Some(Content::PrivateKey),
            [6, 3..=11, ..] | [0xa0, 3, 2, ..] | [2, 1..=20, ..] => Some(Content::Public),
            _ => None,
        },
        [2, 0x81 | 0x82, ..] => Some(Content::Public),
        _ => None,
    }
}

/// Printable UTF-8, of which the last character may be cut.
pub(crate) fn is_text(bytes: &[u8]) -> bool {
    bytes.iter().all(|byte| is_printable(*byte) || !byte.is_ascii())
        && str::from_utf8(bytes).map_or_else(|error| error.error_len().is_none(), |_| true)
}

/// Whether bytes from the middle of something belong to a certificate or to ordinary data, and so not to a key.
pub(crate) fn is_recognisably_harmless(bytes: &[u8]) -> bool {
    let count = |prefix: &[u8]| memchr::memmem::find_iter(bytes, prefix).count();
    let certificate_fields = count(b"\x06\x03\x55\x04") + count(b"\x06\x03\x55\x1d") + count(b"\x06\x08\x2b\x06\x01");
    // The algorithm of a signature or public key, followed by the bit string that only public structures have there.
    let signed = count(b"\x05\x00\x03\x82") + count(b"\x48\xce\x3d\x04\x03") + count(b"IEND\xae\x42");
    let mut seen = [false; 256];
    let sample = bytes.up_to(256);
    sample.iter().for_each(|&byte| seen[usize::from(byte)] = true);
    let repetitive = seen.iter().filter(|&&seen| seen).count() * 3 < sample.len();
    certificate_fields + signed > 0 || repetitive
}

/// A quick test of the first three decoded bytes: a DER key starts with `0x30`, and text with printable characters.
#[inline]
pub(crate) fn could_be_text_or_key(base64: &[u8]) -> bool {
    static SEXTETS: [u8; 256] = {
        let alphabet = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        let (mut sextets, mut index) = ([63; 256], 0);
        while index < alphabet.len() {
            sextets[alphabet[index] as usize] = index as u8;
            index += 1;
        }
        sextets
    };
    let bits = base64.iter().take(4).fold(0, |bits, &byte| bits << 6 | u32::from(SEXTETS[usize::from(byte)]));
    let [_, bytes @ ..] = bits.to_be_bytes();
    bytes[0] == b'0'
        || bytes[1..].iter().all(|&byte| is_printable(byte)) && is_printable(bytes[0])
        || bytes[0] >= 0xc2 && is_text(&bytes)
}

/// ASCII that is seen in text.
pub(crate) fn is_printable(byte: u8) -> bool {
    matches!(byte, b' '..=b'~' | b'\t' | b'\n' | b'\r' | 0x1b)
}
