//! Compiles and runs the component, with nothing linked and with bounds on memory and time.

mod cache;
mod instance;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, bail};
use context_gateway_json_edit::ApplyError;
use rustix::process::{Resource, getrlimit};
use wasmtime::component::{Component, Linker};
use wasmtime::{Config, Engine, StoreLimits};

pub(crate) use self::instance::Instance;
use crate::bindings::ExportsPre;
use crate::session_log::SessionFile;
use crate::types::{Description, InputError};

const TICK: Duration = Duration::from_millis(50);

/// How a [`Plugin`] is run.
#[derive(Clone, Debug)]
pub struct RuntimeOptions {
    /// The most memory that one instance may have.
    pub memory_bytes: usize,
    /// The time that any call may take. [`Duration::MAX`] sets no limit, and the component then runs faster.
    pub time_per_call: Duration,
    /// More time for each MiB of a call's input.
    pub time_per_mib: Duration,
    /// Where compiled components are kept. The folder is used only if nobody else can write to it.
    pub cache_folder: Option<PathBuf>,
}

impl Default for RuntimeOptions {
    fn default() -> Self {
        Self {
            memory_bytes: 1 << 30,
            time_per_call: Duration::from_secs(5),
            time_per_mib: Duration::from_millis(500),
            cache_folder: None,
        }
    }
}

impl RuntimeOptions {
    fn is_timed(&self) -> bool {
        self.time_per_call != Duration::MAX
    }
}

/// Why a value was not checked. It must not be stored or sent as it is.
#[derive(Debug, thiserror::Error)]
pub enum Fault {
    /// The component refused the input, and remains usable.
    #[error("{}", describe_input_error(*.0))]
    Input(InputError),
    /// The component ran past its time.
    #[error("the plugin ran out of time")]
    TimedOut,
    /// The component trapped or ran out of memory.
    #[error("the plugin trapped or ran out of memory")]
    Trapped,
    /// The component answered with an edit that does not fit.
    #[error(transparent)]
    BadEdit(#[from] ApplyError),
}

impl From<InputError> for Fault {
    fn from(error: InputError) -> Self {
        Self::Input(error)
    }
}

fn describe_input_error(error: InputError) -> String {
    match error {
        InputError::InvalidJson => "not valid JSON".to_owned(),
        InputError::TooLarge(limit) => format!("longer than the limit of {} MiB", limit >> 20),
        InputError::TooDeep(limit) => format!("nested deeper than the limit of {limit} levels"),
    }
}

/// A compiled component. Cheap to clone, and to share between threads.
#[derive(Clone)]
pub struct Plugin {
    runtime: Arc<Runtime>,
    description: Arc<Description>,
}

struct Runtime {
    exports: ExportsPre<StoreLimits>,
    options: RuntimeOptions,
}

impl Plugin {
    /// The component that was built with this library.
    pub const EMBEDDED: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/context-gateway.wasm"));

    /// Compiles a component, or takes it from the cache. One that imports anything is refused.
    pub fn load(wasm: &[u8], options: RuntimeOptions) -> Result<Self> {
        let engine = engine(&options)?;
        let component =
            cache::compile(&engine, wasm, options.cache_folder.as_deref()).context("not a WebAssembly component")?;
        if let Some((name, _)) = component.component_type().imports(&engine).next() {
            bail!("the component imports {name:?}, and a plugin that sees secrets may import nothing");
        }
        let exports = ExportsPre::new(Linker::new(&engine).instantiate_pre(&component)?)
            .map_err(anyhow::Error::from)
            .context("not a Context Gateway plugin")?;

        if options.is_timed() {
            start_clock(&engine)?;
        }
        let runtime = Arc::new(Runtime { exports, options });
        let description = Instance::new(&runtime)?
            .call(0, |exports, store| exports.context_gateway_plugin_about().call_describe(store))?;
        Ok(Self { runtime, description: Arc::new(description) })
    }

    /// Whether [`Self::load`] would find it in the cache.
    pub fn is_compiled(wasm: &[u8], options: &RuntimeOptions) -> bool {
        let is_cached = |folder| engine(options).is_ok_and(|engine| cache::path_of(&engine, wasm, folder).exists());
        options.cache_folder.as_deref().is_some_and(is_cached)
    }

    /// The component's version, capability matrix and limits.
    pub fn description(&self) -> &Description {
        &self.description
    }

    /// Opens a session file, with this component's limit on the length of a line.
    pub fn session_file(&self, path: &Path) -> Result<SessionFile> {
        SessionFile::open(path, self.description.limits.document_bytes)
    }

    pub(crate) fn component(&self) -> &Component {
        self.runtime.exports.instance_pre().component()
    }

    pub(crate) fn instantiate(&self) -> Result<Instance, Fault> {
        Instance::new(&self.runtime)
    }
}

fn start_clock(engine: &Engine) -> Result<()> {
    let clock = engine.weak();
    thread::Builder::new().name("plugin-clock".into()).spawn(move || {
        while let Some(()) = clock.upgrade().map(|engine| engine.increment_epoch()) {
            thread::sleep(TICK);
        }
    })?;
    Ok(())
}

fn engine(options: &RuntimeOptions) -> Result<Engine> {
    let mut config = Config::new();
    // Copy-on-write memory needs a backing file, which a limit on file size would forbid.
    config.epoch_interruption(options.is_timed()).memory_init_cow(false);
    // A trap's details are dropped, so the tables that would give them need not be loaded.
    config.generate_address_map(false).native_unwind_info(false).wasm_backtrace_max_frames(None);
    if getrlimit(Resource::As).current.is_some() {
        // Each instance would reserve 4 GiB of addresses to save its bounds checks, which `ulimit -v` counts.
        config.memory_reservation(0).memory_reservation_for_growth(32 << 20).memory_guard_size(64 << 10);
    }
    Ok(Engine::new(&config)?)
}
