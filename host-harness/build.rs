//! Builds the component that the library embeds.

use std::path::PathBuf;
use std::{env, fs};

use anyhow::Result;
use context_gateway_component_builder::{SOURCES, build, workspace};

fn main() -> Result<()> {
    for source in SOURCES {
        println!("cargo::rerun-if-changed={}", workspace().join(source).display());
    }
    let out_dir = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out_dir.join("context-gateway.wasm"), build(&[], &out_dir)?)?;
    Ok(())
}
