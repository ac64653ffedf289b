//! Keeps compiled components on disk, because compiling takes far longer than most commands.
//!
//! The file is machine code that this process will run. Wasmtime's own cache checks neither who could have written
//! it nor whether it is whole, so this one does both. Any trouble here costs a compilation and nothing more.

use std::fs::{self, DirBuilder, File, Metadata};
use std::hash::Hash;
use std::io::{self, BufReader, Read, Write};
use std::os::unix::fs::{DirBuilderExt, MetadataExt};
use std::path::{Path, PathBuf};

use wasmtime::Engine;
use wasmtime::component::Component;
use xxhash_rust::xxh3::{Xxh3, xxh3_128};

const EXTENSION: &str = "compiled";
const MAX_ENTRIES: usize = 8;

pub(super) fn compile(engine: &Engine, wasm: &[u8], folder: Option<&Path>) -> anyhow::Result<Component> {
    let Some(folder) = folder.filter(|folder| is_usable(folder)) else {
        return Ok(Component::from_binary(engine, wasm)?);
    };
    let path = path_of(engine, wasm, folder);
    if let Some(component) = read(engine, &path) {
        return Ok(component);
    }
    let component = Component::from_binary(engine, wasm)?;
    let _ = write(&component, folder, &path);
    Ok(component)
}

pub(super) fn path_of(engine: &Engine, wasm: &[u8], folder: &Path) -> PathBuf {
    let mut name = Xxh3::new();
    engine.precompile_compatibility_hash().hash(&mut name);
    name.update(wasm);
    folder.join(format!("{:032x}.{EXTENSION}", name.digest128()))
}

fn is_usable(folder: &Path) -> bool {
    let made = DirBuilder::new().recursive(true).mode(0o700).create(folder);
    made.and_then(|()| fs::metadata(folder)).is_ok_and(|metadata| only_user_can_write(&metadata))
}

fn only_user_can_write(metadata: &Metadata) -> bool {
    metadata.uid() == rustix::process::geteuid().as_raw() && metadata.mode() & 0o022 == 0
}

#[allow(unsafe_code)]
fn read(engine: &Engine, path: &Path) -> Option<Component> {
    let mut file = File::open(path).ok()?;
    let length = file.metadata().ok().filter(only_user_can_write)?.len();
    let (mut found, mut expected) = (Xxh3::new(), [0; size_of::<u128>()]);
    let code = (&file).take(length.checked_sub(expected.len() as u64)?);
    io::copy(&mut BufReader::with_capacity(1 << 16, code), &mut found).ok()?;
    file.read_exact(&mut expected).ok().filter(|()| found.digest128().to_le_bytes() == expected)?;
    // SAFETY: only this user could write the file, the checksum shows that it is as `write` left it, and it is only
    // ever replaced whole. Mapping it is faster than reading it, but a `noexec` mount forbids that.
    unsafe {
        Component::deserialize_file(engine, path)
            .ok()
            .or_else(|| Component::deserialize(engine, fs::read(path).ok()?).ok())
    }
}

fn write(component: &Component, folder: &Path, path: &Path) -> anyhow::Result<()> {
    let code = component.serialize()?;
    let mut file = crate::private_file(path)?;
    file.write_all(&code)?;
    file.write_all(&xxh3_128(&code).to_le_bytes())?;
    file.commit()?;

    let mut entries: Vec<_> = fs::read_dir(folder)?.flatten().map(|entry| entry.path()).collect();
    entries.retain(|entry| entry.extension().is_some_and(|extension| extension == EXTENSION));
    entries.sort_by_cached_key(|entry| fs::metadata(entry).and_then(|metadata| metadata.modified()).ok());
    Ok(entries.iter().rev().skip(MAX_ENTRIES).try_for_each(fs::remove_file)?)
}
