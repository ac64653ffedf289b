//! Why a call does not run, and what the model is told to do instead.

const INSTEAD: &str = "Do not repeat it with the placeholder. Use the secret where it already is (an environment \
    variable, or the file that holds it, read by the command itself), or ask the user to put it in place.";
const READ_AGAIN: &str = "Read the file that holds the secret again, and use the placeholder that it shows.";
const EDIT_AROUND: &str = "Read the whole file again, or edit only the lines that are to change.";

/// Why a call does not run. Each holds placeholders or names, never a value.
pub(super) enum Refusal {
    UnreadableInput,
    NeedsEscaping(String),
    Garbled(String),
    WideFile,
    Altered(String),
    Withheld,
    Cut,
    Changed(String),
    Unseen(Option<String>),
    Unknown(String),
    Declined(String),
    Unanswered(String),
}

impl Refusal {
    pub fn reason(&self) -> String {
        let (cause, advice) = match self {
            Self::UnreadableInput => {
                ("its input is too large or too deep to check for placeholders".to_owned(), "Send it in smaller parts.")
            }
            Self::NeedsEscaping(placeholder) => (
                format!("the secret behind {placeholder} has characters whose escaping there cannot be worked out"),
                "Put the placeholder alone as a whole value or argument, or have the command read the secret from its \
                 file or an environment variable.",
            ),
            Self::Garbled(placeholder) => {
                (format!("the secret behind {placeholder} was read in the wrong encoding"), INSTEAD)
            }
            Self::WideFile => (
                "the file is UTF-16, and this text would corrupt it".to_owned(),
                "Write its text without the NUL and replacement characters, or convert it with iconv first.",
            ),
            Self::Altered(text) => (
                format!(
                    "`{text}` is a placeholder that was escaped, cut or mistyped, and would stand where a secret should"
                ),
                "Copy the placeholder exactly as it was shown, with its angle brackets. Its value is escaped for you.",
            ),
            Self::Withheld => (
                "it would save the note about withheld text in place of that text".to_owned(),
                "Edit only the lines that are to change.",
            ),
            Self::Cut => ("it would leave only a part of a secret, which was shown cut".to_owned(), EDIT_AROUND),
            Self::Changed(placeholder) => (
                format!(
                    "the file does not hold the value behind {placeholder}, which may be mistyped or have been changed since it was read"
                ),
                READ_AGAIN,
            ),
            Self::Unseen(name) => (
                format!(
                    "it would overwrite {}, which the file holds now and you have not been shown",
                    name.as_deref().unwrap_or("a secret")
                ),
                EDIT_AROUND,
            ),
            Self::Unknown(list) => (format!("the value behind {list} is not known in this session"), READ_AGAIN),
            Self::Declined(list) => (format!("the user declined this use of {list}"), INSTEAD),
            Self::Unanswered(list) => (
                format!(
                    "this use of {list} needs the user's confirmation, and none was given. A secret goes unasked only into a \
                     file that has held it, into a .env file that git ignores, or as the credential of one plain command \
                     such as curl or psql to its own server"
                ),
                INSTEAD,
            ),
        };
        format!("Context Gateway refused this call, and nothing was run or changed: {cause}. {advice}")
    }
}
