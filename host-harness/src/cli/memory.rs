//! An allocator that prints a message and exits with 2 when memory runs out, where Rust would abort.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::Once;

use crate::Exit;

const MESSAGE: &[u8] = b"error: out of memory; the input does not fit under this process's limit\n";

struct ExitsWhenFull;

#[global_allocator]
static ALLOCATOR: ExitsWhenFull = ExitsWhenFull;

/// Nothing here may allocate, so nothing is cleaned up. On Linux an unfinished output file has no name; elsewhere its
/// temporary file stays.
fn or_exit(block: *mut u8) -> *mut u8 {
    if block.is_null() {
        static TOLD: Once = Once::new();
        TOLD.call_once(|| _ = rustix::io::write(std::io::stderr(), MESSAGE));
        signal_hook::low_level::exit(Exit::Error as i32);
    }
    block
}

// SAFETY: every call goes to the system's allocator as it came, and its answer comes back unchanged.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for ExitsWhenFull {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        or_exit(unsafe { System.alloc(layout) })
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        or_exit(unsafe { System.alloc_zeroed(layout) })
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        or_exit(unsafe { System.realloc(block, layout, size) })
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}
