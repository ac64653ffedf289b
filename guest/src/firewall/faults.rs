//! Faults on request, so that the hosts' recovery can be tested against a real instance. Never in a release.

use std::hint::black_box;

pub(super) fn provoke(text: &[u8]) {
    let asks_for = |fault: &str| memchr::memmem::find(text, fault.as_bytes()).is_some();
    assert!(!asks_for("@@trap@@"));
    let spins = asks_for("@@spin@@");
    while black_box(spins) {}
    let exhausts = asks_for("@@exhaust@@");
    while black_box(exhausts) {
        std::mem::forget(black_box(Vec::<u8>::with_capacity(64 << 20)));
    }
}
