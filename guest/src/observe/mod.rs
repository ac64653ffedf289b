//! Measures results. It changes nothing, and keeps sizes, counts and hashes only.

mod budget;
mod counters;
mod measure;

use context_gateway_native_compact::Outcome as Compaction;
use context_gateway_scanner::digest;
use context_gateway_test_output::{self as test_output, Command};
use lru::LruCache;

use self::budget::Budget;
pub use self::counters::{
    ClassCounters, Counters, NativePolicyCounters, Snapshot, Tallies, Tally, TestOutputCounters, TestRun,
};
use crate::agent::Role;
use crate::cache::put_bounded;
use crate::config::{Budgets, Mode};
use crate::json;
use crate::normalize::normalize;
use crate::tool::{Outcome, ToolCall, ToolClass, ToolResult, canonical_name};

/// A host that never ends its calls must not make memory grow.
const MAX_CALLS_IN_FLIGHT: usize = 4096;
const MAX_REMEMBERED_READS: usize = 4096;

/// The measure of one result.
#[derive(Debug)]
#[allow(missing_docs)]
pub struct Observation {
    pub class: ToolClass,
    pub counters: Counters,
    pub is_repeat: bool,
    pub duplicate_bytes: u64,
    pub test_run: Option<TestRun>,
}

/// The mode stayed as it was, because this many calls are in flight.
#[derive(Debug, PartialEq, Eq)]
pub struct CallsInFlight(pub usize);

/// What a result needs to know about its call.
struct Binding {
    class: ToolClass,
    budget: Budget,
    command: Command,
    is_repeat: bool,
}

/// The calls in flight and the counters of one session.
pub struct Observer {
    mode: Mode,
    budgets: Budgets,
    /// A call that began on an earlier instance has no binding.
    in_flight: LruCache<u64, Option<Binding>>,
    reads: LruCache<u64, ()>,
    totals: Snapshot,
}

impl Observer {
    /// Starts with nothing counted.
    pub fn new(mode: Mode, budgets: Budgets) -> Self {
        let (in_flight, reads) = (LruCache::unbounded(), LruCache::unbounded());
        Self { mode, budgets, in_flight, reads, totals: Snapshot::default() }
    }

    /// The mode in force.
    pub fn mode(&self) -> Mode {
        self.mode
    }

    /// Switches the mode at a safe boundary, so that each result is counted under the mode of its call.
    pub fn set_mode(&mut self, mode: Mode) -> Result<(), CallsInFlight> {
        if mode != self.mode {
            if !self.in_flight.is_empty() {
                return Err(CallsInFlight(self.in_flight.len()));
            }
            self.mode = mode;
            self.reads.clear();
        }
        Ok(())
    }

    /// Forgets calls in flight and counters.
    pub fn reset(&mut self) {
        *self = Self::new(self.mode, self.budgets);
    }

    /// The counters so far.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot { pending_calls: self.in_flight.len() as u64, ..self.totals.clone() }
    }

    /// Puts a call in flight.
    pub fn begin_call(&mut self, call: &ToolCall) {
        let class = ToolClass::of(&call.tool_name);
        let mut binding =
            Binding { class, budget: Budget::of(call, class), command: Command::default(), is_repeat: false };
        if self.mode == Mode::Observe {
            match class {
                ToolClass::Shell => binding.command = shell_command(call),
                ToolClass::CodeRead => {
                    let input = digest(call.input.as_bytes(), 0);
                    binding.is_repeat = put_bounded(&mut self.reads, MAX_REMEMBERED_READS, input, ()).is_some();
                }
                _ => {}
            }
            let is_retrieval = matches!(canonical_name(&call.tool_name).as_str(), "artifact_read" | "artifact_search");
            self.totals.retrieval_calls += u64::from(is_retrieval);
            self.totals.repeat_candidate_count += u64::from(binding.is_repeat);
        }
        put_bounded(&mut self.in_flight, MAX_CALLS_IN_FLIGHT, digest(call.id.as_bytes(), 0), Some(binding));
    }

    /// Puts in flight a call that began on an earlier instance. Its result is not measured, since measuring it may be
    /// what that instance failed on.
    pub fn inherit_call(&mut self, call_id: &str) {
        put_bounded(&mut self.in_flight, MAX_CALLS_IN_FLIGHT, digest(call_id.as_bytes(), 0), None);
    }

    /// Takes a call out of flight.
    pub fn end_call(&mut self, call_id: &str) {
        self.release(call_id);
    }

    /// Counts a result under its call, and takes that call out of flight.
    pub fn observe(&mut self, result: &ToolResult) -> Option<Observation> {
        let binding = self.release(&result.call_id);
        if self.mode == Mode::Off {
            return None;
        }
        let Some(Binding { class, budget, command, is_repeat }) = binding else {
            self.totals.unbound_results += 1;
            return None;
        };

        let counters = measure::measure(result, budget, &self.budgets);
        self.totals.add_result(class, &counters);
        let assessment = (class == ToolClass::Shell).then(|| {
            test_output::assess(&test_output::Run {
                command,
                output: &result.delivered_text(),
                is_error: result.outcome != Outcome::Succeeded,
                upstream_truncated: counters.upstream_truncated_results > 0,
                max_inline_bytes: self.budgets.max_inline_bytes as usize,
            })
        });
        let test_run = assessment.and_then(|assessment| self.totals.test_output.add(&assessment));
        Some(Observation { class, counters, is_repeat, duplicate_bytes: normalize(result).log_bytes, test_run })
    }

    /// Counts what Native Compact made of a call.
    pub fn observe_compaction(&mut self, compaction: &Compaction) {
        if self.mode == Mode::Observe {
            self.totals.native_policy.add(compaction);
        }
    }

    fn release(&mut self, call_id: &str) -> Option<Binding> {
        self.in_flight.pop(&digest(call_id.as_bytes(), 0))?
    }
}

fn shell_command(call: &ToolCall) -> Command {
    let command = json::read(&call.input, |input| {
        let argument = match Role::of(&call.tool_name, input) {
            Some(Role::Shell { command }) => command,
            _ => "command",
        };
        input.get(argument).as_str().map(Command::classify)
    });
    command.ok().flatten().unwrap_or_default()
}
