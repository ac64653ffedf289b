//! Messages for events that only a host sees. Most are for a host that restores values after the agent's own permission
//! check. `wit/about.wit` says when each applies.

/// How the text of every refusal begins.
pub(crate) const REFUSED: &str = "Context Gateway refused this call, and nothing was run or changed:";
pub(crate) const FILE_LEFT_RAW: &str = "This file could not be cleaned, and may hold secrets:";

const EDIT_ANOTHER_WAY: &str = "Choose an old_string with no placeholder, such as the line before; new_string may hold \
    one. To change or remove the placeholder itself, Read the file and Write all of it, with the other placeholders as \
    they were shown.";

/// Each remark's name, and its words.
pub(crate) fn all() -> Vec<(String, String)> {
    let refusal = |reason: &str| format!("{REFUSED} {reason}");
    let remarks = [
        (
            "review-advice",
            format!("In auto mode, an Edit with a placeholder in old_string is refused. {EDIT_ANOTHER_WAY}"),
        ),
        (
            "unreviewable-edit",
            refusal(&format!("auto mode cannot review an Edit with a placeholder in old_string. {EDIT_ANOTHER_WAY}")),
        ),
        (
            "unreviewable-in-subagent",
            refusal(
                "auto mode cannot review a subagent's use of a placeholder in the background or in a directory of its \
                 own. Have the command read the secret from its file or an environment variable, or leave this step \
                 to the main conversation.",
            ),
        ),
        (
            "input-changed",
            refusal(
                "a hook or the user changed its input after its placeholders were checked. Have the command read the \
                 secret from its file or an environment variable, or ask the user to put it in place.",
            ),
        ),
        (
            "denied-with-values",
            refusal("a permission rule denies it once its placeholders have their values. Do not repeat it."),
        ),
        ("asked-with-values", "This call needs permission once its placeholders have their values.".to_owned()),
        ("written-by-subagent", refusal("a subagent has changed the file. Read it again before you write it.")),
        ("file-left-raw", FILE_LEFT_RAW.to_owned()),
        (
            "is-on",
            "Context Gateway is on, and hides secrets from the model. /context-gateway list names them.".to_owned(),
        ),
    ];
    remarks.map(|(name, words)| (name.to_owned(), words)).into()
}
