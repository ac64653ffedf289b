//! Runs the component for Claude Code's mod, which starts this command and talks to it through a pipe.

use std::io::{self, BufReader};

use anyhow::{Result, ensure};
use context_gateway::{Plugin, pipe};
use ring::digest::{SHA256, digest};

use crate::Exit;
use crate::arguments::Setup;
use crate::gateway::{Use, component_bytes, load_plugin, runtime_options};

/// A request has megabytes, and standard input's own buffer takes 8 kB at a time.
const INPUT_BUFFER_BYTES: usize = 1 << 20;

pub fn run(setup: &Setup, wanted_sha256: &str) -> Result<Exit> {
    let wasm = component_bytes(setup)?;
    let sha256: String = digest(&SHA256, &wasm).as_ref().iter().map(|byte| format!("{byte:02x}")).collect();
    ensure!(sha256 == wanted_sha256, "this command has another component than its caller");
    if !Plugin::is_compiled(&wasm, &runtime_options(setup, Use::Agent)?) {
        // Compiling takes seconds. The caller is told to use its own copy, and finds this one ready the next time.
        println!("null");
        return load_plugin(setup, Use::Agent).map(|_| Exit::Done);
    }
    let input = BufReader::with_capacity(INPUT_BUFFER_BYTES, io::stdin().lock());
    pipe::serve(&load_plugin(setup, Use::Agent)?, input, io::stdout().lock())?;
    Ok(Exit::Done)
}
