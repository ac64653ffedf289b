//! Why a call is refused.

/// The named reason for refusing a call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// `maxLines` or `maxBytes` is not a positive integer, or the input is not an object.
    InvalidWrapperBudget,
    /// An item of `args` is not one of the tool's flags.
    UnknownFlag,
    /// A flag that needs a value has none.
    MissingFlagValue,
    /// A flag is given twice.
    DuplicateFlag,
    /// A flag's value, `outputMode` or `args` itself has the wrong form.
    InvalidFlagValue,
    /// Two flags exclude each other.
    ConflictingFlags,
    /// A value is over its limit in compact mode.
    CompactLimitExceeded,
    /// A value is over its limit in full mode.
    FullLimitExceeded,
}

impl Refusal {
    /// The name used in messages and counters.
    pub fn name(self) -> &'static str {
        match self {
            Self::InvalidWrapperBudget => "invalid-wrapper-budget",
            Self::UnknownFlag => "unknown-flag",
            Self::MissingFlagValue => "missing-flag-value",
            Self::DuplicateFlag => "duplicate-flag",
            Self::InvalidFlagValue => "invalid-flag-value",
            Self::ConflictingFlags => "conflicting-flags",
            Self::CompactLimitExceeded => "compact-limit-exceeded",
            Self::FullLimitExceeded => "full-limit-exceeded",
        }
    }
}

/// A reason and what the model should do about it. The advice is built from the flag table, never from the input.
pub(crate) type Objection = (Refusal, String);
