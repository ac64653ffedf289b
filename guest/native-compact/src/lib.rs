//! Native Compact: narrow defaults and bounds for the input of the `repo_*` tools.
//!
//! The policy runs before the tool and only changes its input; the tool applies the output caps. A value over a limit
//! is refused rather than lowered, so that the model never takes a narrowed answer for the one it asked for.

mod args;
mod flags;
mod refusal;

use serde_json::Value;

use flags::{Flag, Limit};
use refusal::Objection;
pub use refusal::Refusal;

/// What to do with a tool call.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// The tool is not one of the covered `repo_*` tools.
    NotCovered,
    /// Run the tool.
    Allowed {
        /// The top-level input fields to set first: only those that change.
        fields: Vec<(&'static str, Value)>,
        /// The call asked for `outputMode: "full"`.
        full_override: bool,
    },
    /// Do not run the tool.
    Refused {
        /// Why not.
        reason: Refusal,
        /// For the model: names the reason and the remedy, and quotes no value from the input.
        message: String,
    },
}

/// Whether the policy applies to this tool.
pub fn covers(tool_name: &str) -> bool {
    flags::of_tool(tool_name).is_some()
}

/// Judges one call. A field that is `null` counts as absent, since strict tool schemas make models send it so.
pub fn apply(tool_name: &str, input: &Value) -> Outcome {
    let Some(flags) = flags::of_tool(tool_name) else { return Outcome::NotCovered };
    allow(flags, input).unwrap_or_else(|(reason, advice)| Outcome::Refused {
        reason,
        message: format!("Native Compact refused this call ({}). {advice}", reason.name()),
    })
}

fn allow(flags: &'static [Flag], input: &Value) -> Result<Outcome, Objection> {
    if !input.is_object() {
        return Err((Refusal::InvalidWrapperBudget, "Give the input as an object.".into()));
    }
    let field = |name: &str| input.get(name).filter(|value| !value.is_null());
    let mode = match field("outputMode").map(Value::as_str) {
        None | Some(Some("compact")) => Mode::Compact,
        Some(Some("full")) => Mode::Full,
        _ => return Err((Refusal::InvalidFlagValue, "Set outputMode to \"compact\" or \"full\".".into())),
    };

    let mut fields = Vec::new();
    for (name, limit) in flags::OUTPUT_CAPS {
        match field(name).map(positive_integer) {
            None => fields.push((name, mode.maximum(limit).into())),
            Some(Some(cap)) => mode.check(name, cap, limit)?,
            Some(None) => {
                let advice = format!("Set {name} to a positive integer, or leave it out.");
                return Err((Refusal::InvalidWrapperBudget, advice));
            }
        }
    }

    let given: &[Value] = match field("args") {
        None => &[],
        Some(args) => args.as_array().ok_or_else(args::not_a_list_of_strings)?,
    };
    let resolved = args::resolve(flags, given, mode)?;
    if resolved != given {
        fields.insert(0, ("args", resolved.into()));
    }
    Ok(Outcome::Allowed { fields, full_override: mode == Mode::Full })
}

/// JSON has one number type, so `400.0` is an integer too.
fn positive_integer(value: &Value) -> Option<u64> {
    value.as_f64().filter(|number| *number >= 1.0 && number.fract() == 0.0).map(|number| number as u64)
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    Compact,
    Full,
}

impl Mode {
    fn maximum(self, limit: Limit) -> u64 {
        match self {
            Mode::Compact => limit.compact,
            Mode::Full => limit.full,
        }
    }

    fn check(self, name: &str, value: u64, limit: Limit) -> Result<(), Objection> {
        let Limit { compact, full } = limit;
        match self {
            _ if value <= self.maximum(limit) => Ok(()),
            Mode::Compact => Err((
                Refusal::CompactLimitExceeded,
                format!("Lower {name} to {compact} or less, or add outputMode \"full\" to this call for up to {full}."),
            )),
            Mode::Full => Err((
                Refusal::FullLimitExceeded,
                format!("Lower {name} to {full} or less, and split the request into narrower calls."),
            )),
        }
    }
}
