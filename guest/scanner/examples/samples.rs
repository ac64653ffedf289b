//! Measures candidates for the trainer in `training/`.
//!
//! Input and output are fields, each after its length as a little-endian `u32`. It reads a name and a text, over and
//! over. It writes the names of the features, and then for each text its samples and an empty field.

use std::io::{self, BufWriter, Read, Write};

use context_gateway_scanner::{Origin, study};

/// The trainer keeps this much of what stands in front of a value.
const CONTEXT_BYTES: usize = 400;

fn field<'a>(input: &mut &'a [u8]) -> Option<&'a [u8]> {
    let (length, rest) = input.split_first_chunk()?;
    let (field, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
    *input = rest;
    Some(field)
}

fn main() -> io::Result<()> {
    let (mut input, mut output) = (Vec::new(), BufWriter::new(io::stdout().lock()));
    io::stdin().read_to_end(&mut input)?;
    let mut write = |field: &[u8]| {
        output.write_all(&(field.len() as u32).to_le_bytes())?;
        output.write_all(field)
    };
    write(study::feature_names().collect::<Vec<_>>().join("\n").as_bytes())?;
    let mut rest = &input[..];
    while let (Some(name), Some(text)) = (field(&mut rest), field(&mut rest)) {
        for sample in study::samples(text, &Origin { name, ..Origin::default() }) {
            let before = &sample.before[sample.before.len().saturating_sub(CONTEXT_BYTES)..];
            [&sample.measures, before, &sample.value, &sample.after].into_iter().try_for_each(&mut write)?;
        }
        write(b"")?;
    }
    output.flush()
}
