//! Builds the component from source: the guest for `wasm32-unknown-unknown`, wrapped by `wit-component`.
//!
//! It is a crate of its own so that the Pi package can be built without building Wasmtime.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

const TARGET: &str = "wasm32-unknown-unknown";

/// What the component is built from, below the [`workspace`].
pub const SOURCES: [&str; 6] = [".cargo", "Cargo.lock", "Cargo.toml", "guest", "json-edit", "wit"];

/// The root of the checkout.
pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this crate lies inside the workspace")
}

/// Builds the component with these features of the guest and returns its bytes.
///
/// Build products go below `CARGO_TARGET_DIR` if that is set, else below `scratch`.
pub fn build(features: &[String], scratch: &Path) -> Result<Vec<u8>> {
    ensure_target_installed()?;
    // A folder for each set of features: cargo would otherwise relink on every switch.
    let folder = ["component".to_owned()].iter().chain(features).cloned().collect::<Vec<_>>().join("-");
    let target_dir = match env::var_os("CARGO_TARGET_DIR") {
        Some(shared) => workspace().join(shared),
        None => scratch.to_owned(),
    };
    let target_dir = target_dir.join(folder);

    let status = Command::new(tool("CARGO", "cargo"))
        .current_dir(workspace())
        .args(["build", "--locked", "--package", "context-gateway-guest", "--profile", "guest", "--target", TARGET])
        .args(["--features", &features.join(",")])
        .arg("--target-dir")
        .arg(&target_dir)
        // Added to the flags in `.cargo/config.toml`, which flags in the environment would replace.
        .args(["--config", &format!("target.{TARGET}.rustflags=[{}]", path_remaps().join(","))])
        .env_remove("CARGO_ENCODED_RUSTFLAGS")
        .env_remove("RUSTFLAGS")
        // Set when clippy runs the build script, and it would lint the guest a second time.
        .env_remove("RUSTC_WORKSPACE_WRAPPER")
        .status()
        .context("cannot run cargo")?;
    ensure!(status.success(), "the guest did not build");

    let module = fs::read(target_dir.join(TARGET).join("guest/context_gateway_guest.wasm"))?;
    wit_component::ComponentEncoder::default().validate(true).module(&module)?.encode()
}

fn tool(variable: &str, default: &str) -> PathBuf {
    env::var_os(variable).map_or_else(|| default.into(), PathBuf::from)
}

fn ensure_target_installed() -> Result<()> {
    let output =
        Command::new(tool("RUSTC", "rustc")).args(["--print", "target-libdir", "--target", TARGET]).output()?;
    ensure!(
        Path::new(String::from_utf8(output.stdout)?.trim()).is_dir(),
        "this Rust cannot build for WebAssembly: run `rustup target add {TARGET}`, \
         or install rust-std-{TARGET} from conda-forge"
    );
    Ok(())
}

/// Panic locations name source files, so the folders that differ between machines are mapped away. Each flag is quoted.
fn path_remaps() -> Vec<String> {
    let cargo_home = env::var_os("CARGO_HOME").map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cargo")));
    let registries = cargo_home.and_then(|home| fs::read_dir(home.join("registry/src")).ok());
    let folders = registries.into_iter().flatten().flatten().map(|entry| entry.path()).chain([workspace().into()]);
    let remaps = folders.map(|folder| format!("--remap-path-prefix={}=.", folder.display()));
    remaps.map(|flag| format!("{flag:?}")).collect()
}
