//! Finds credentials in text: bytes in, spans and reasons out, in linear time.
//!
//! For `DB_PASSWORD=hunter42`, the filter stops at the *cue* `pass`. A *reader* in `syntax` widens that to the name,
//! finds the value, and *offers* the pair to the judge as a *candidate*. If the judge finds it secret, the reader
//! leaves a *mark*, which `scan` turns into a [`Finding`]. A *strong* value, one that is unlikely to occur by chance,
//! also becomes *known*, and is then found with no name beside it.
//!
//! The crate is in layers. Each imports only those above it.
//!
//! | Layer | |
//! |---|---|
//! | `finding`, [`placeholder`] | What is reported, and the one grammar of a placeholder |
//! | `text` | Classes, lines, gutters, quotes, escapes, and how random something looks |
//! | `knowledge` | Names, words, formats, commands and files, as rows in text files |
//! | `filter` | From bytes to the few places worth a look, with vector code |
//! | `syntax` | From places to candidates: a name, a value, and the form that pairs them |
//! | `judge` | From a candidate to a score, with the reason. Its weights are data, made by `training/` |
//! | `scan` | The driver: known values, the user's rules, decoding, merging and streaming |
//!
//! ```
//! use context_gateway_scanner::{Origin, Scanner};
//!
//! let text = b"POSTGRES_PASSWORD=postgres\npassword = read_password()\n";
//! let findings = Scanner::new().scan(text, &Origin::default());
//! assert_eq!(findings.len(), 1);
//! assert_eq!(findings[0].spans, [18..26]);
//! assert_eq!(findings[0].name.as_deref(), Some("POSTGRES_PASSWORD"));
//! ```

mod filter;
mod finding;
mod judge;
mod knowledge;
pub mod placeholder;
mod scan;
mod syntax;
mod text;

pub use finding::{Author, Finding, Given, Grade, Kept, Origin, Vendor};
pub use judge::{is_likely_secret, is_stand_in, is_strong};
pub use knowledge::formats::{vendor, vendor_format_count};
pub use knowledge::name::credential_kind;
#[doc(hidden)]
pub use scan::study;
pub use scan::{LineTooLong, MAX_KNOWN_VALUES, MAX_LINE_BYTES, RuleError, Scanner, Stream, bare_tokens};
pub use syntax::LOOK_AHEAD_BYTES;
pub use text::digest;
