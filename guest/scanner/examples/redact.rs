//! The scanner alone as a redactor, for the scorers: `redact < FILE`, or `redact --out-dir FOLDER FILE...`.
//!
//! It needs no Wasm and builds in seconds. Placeholders have no real id, and nothing is known of a text's origin.

use std::io::{self, Read, Write};
use std::path::Path;
use std::{env, fs};

use context_gateway_scanner::{Origin, Scanner};

fn redacted(text: &[u8]) -> Vec<u8> {
    let (mut out, mut copied) = (Vec::with_capacity(text.len()), 0);
    for finding in Scanner::new().scan(text, &Origin::default()) {
        for span in finding.spans {
            out.extend(&text[copied..span.start]);
            out.extend(format!("<SECRET:{}:000000000000>", finding.kind).bytes());
            copied = span.end;
        }
    }
    out.extend(&text[copied..]);
    out
}

fn main() -> io::Result<()> {
    let mut paths = env::args().skip_while(|argument| argument != "--out-dir").skip(1);
    let Some(folder) = paths.next() else {
        let mut text = Vec::new();
        io::stdin().read_to_end(&mut text)?;
        return io::stdout().write_all(&redacted(&text));
    };
    for path in paths {
        let name = Path::new(&path).file_name().unwrap_or_default();
        fs::write(Path::new(&folder).join(name), redacted(&fs::read(&path)?))?;
    }
    Ok(())
}
