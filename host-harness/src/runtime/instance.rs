use std::sync::Arc;

use wasmtime::{Store, StoreLimits, StoreLimitsBuilder, Trap};

use super::{Fault, Runtime, RuntimeOptions, TICK};
use crate::bindings::Exports;

/// One running copy of the component. After a [`Fault`] from `call` it is poisoned.
pub(crate) struct Instance {
    runtime: Arc<Runtime>,
    store: Store<StoreLimits>,
    exports: Exports,
}

impl Instance {
    pub(super) fn new(runtime: &Arc<Runtime>) -> Result<Self, Fault> {
        let Runtime { exports, options } = &**runtime;
        let mut store =
            Store::new(exports.engine(), StoreLimitsBuilder::new().memory_size(options.memory_bytes).build());
        store.limiter(|limits| limits);
        // Wasmtime's own bound on the size of an answer is below the longest line that the plugin accepts.
        store.set_hostcall_fuel(options.memory_bytes);
        store.set_epoch_deadline(ticks(options, 0));
        let exports = exports.instantiate(&mut store).map_err(fault)?;
        Ok(Self { runtime: Arc::clone(runtime), store, exports })
    }

    /// Makes one call, with as much time as `input_bytes` deserve.
    pub fn call<T>(
        &mut self,
        input_bytes: usize,
        call: impl FnOnce(&Exports, &mut Store<StoreLimits>) -> wasmtime::Result<T>,
    ) -> Result<T, Fault> {
        self.store.set_epoch_deadline(ticks(&self.runtime.options, input_bytes));
        call(&self.exports, &mut self.store).map_err(fault)
    }
}

fn ticks(options: &RuntimeOptions, input_bytes: usize) -> u64 {
    let time = options.time_per_call.saturating_add(options.time_per_mib * (input_bytes >> 20) as u32);
    u64::from(time.div_duration_f64(TICK) as u32) + 1
}

/// The error itself is dropped: nothing that came out of a failing plugin may reach a log.
fn fault(error: wasmtime::Error) -> Fault {
    if error.downcast_ref() == Some(&Trap::Interrupt) { Fault::TimedOut } else { Fault::Trapped }
}
