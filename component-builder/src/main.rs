//! `context-gateway-component-builder OUT.wasm [FEATURE...]`

use std::{env, fs};

use anyhow::{Context, Result};
use context_gateway_component_builder::{build, workspace};

fn main() -> Result<()> {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let (out, features) = arguments.split_first().context("give the file to write, then any features of the guest")?;
    let component = build(features, &workspace().join("target"))?;
    // An unchanged file keeps its time, so that make does not redo what depends on it.
    if fs::read(out).ok().as_ref() != Some(&component) {
        fs::write(out, component).with_context(|| format!("cannot write {out}"))?;
    }
    Ok(())
}
