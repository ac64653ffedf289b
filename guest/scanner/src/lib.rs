//! Finds credentials in text: bytes in, spans out, in linear time.
//!
//! A text goes through three steps.
//!
//! 1. A vector filter (`trigger`) looks at every byte and stops only where something could be: a credential's name, a
//!    long run of token characters, an escape.
//! 2. Detectors look at those places and leave *hits* (`detect`). Most need one line (`vendor`, `inline`). Those that
//!    need more are small state machines that are fed the following lines (`multiline`), so nothing is read twice and
//!    a [`Stream`] holds back only what is undecided. Whether a value is a secret or code is decided in `judge`.
//! 3. The hits are settled in text order (`resolve`): values are learned, known values are searched for, encoded
//!    stretches are decoded and scanned in turn, and overlaps are merged.
//!
//! Only the last step has memory, and it works strictly forward. That is why the result does not depend on how a text
//! is cut into pieces.
//!
//! ```
//! use context_gateway_scanner::Scanner;
//!
//! let text = b"POSTGRES_PASSWORD=postgres\npassword = read_password()\n";
//! let findings = Scanner::new().scan(text, &Default::default());
//! assert_eq!(findings.len(), 1);
//! assert_eq!(findings[0].spans, [18..26]);
//! ```

mod bytes;
mod decode;
mod detect;
mod encoded;
mod inline;
mod judge;
mod known;
mod multiline;
pub mod placeholder;
mod resolve;
mod rules;
mod scanner;
mod stream;
mod tokens;
mod trigger;
mod vendor;

pub use judge::is_strong;
pub use known::MAX_KNOWN_VALUES;
pub use multiline::LOOK_AHEAD_BYTES;
pub use rules::RuleError;
pub use scanner::{Author, Finding, Given, Grade, Kept, Origin, Scanner, Vendor, credential_kind, is_stand_in, vendor};
pub use stream::{LineTooLong, MAX_LINE_BYTES, Stream};
pub use tokens::bare_tokens;
pub use vendor::vendor_format_count;
