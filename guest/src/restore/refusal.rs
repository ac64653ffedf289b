//! Why a call does not run, and what the model is told to do instead.

use crate::remarks::REFUSED;

const GO_ON_WITHOUT: &str = "Do not get the value there in another way. In a file, leave the placeholder out and name the \
    environment variable that holds the secret. Otherwise go on without this step, or ask the user what to do.";
const IN_A_VARIABLE: &str = "In a command, put the placeholder in a variable for that command, and have the program read \
    it from the environment: V='PLACEHOLDER' python3 -c 'import os; use(os.environ[\"V\"])', or $ENV{V} in Perl. To \
    change a file, use the edit or write tool, with the placeholder as a whole value. If the file's format cannot hold the \
    value, have the application read it from the environment.";
const EDIT_AROUND: &str = "Read the whole file again, or edit only the lines that are to change.";

/// Why a call does not run. Each holds placeholders or names, never a value.
pub(super) enum Refusal {
    UnreadableInput,
    NeedsEscaping(String),
    ChangedByExpansion(String),
    WrongEncoding(String),
    Utf16File,
    Altered(String),
    Withheld,
    Masked(&'static str),
    Cut,
    Changed(String),
    Unseen(Option<String>),
    InMessage { file: String, placeholder: String },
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
                format!("the secret behind {placeholder} has characters that might not stay the same there"),
                IN_A_VARIABLE,
            ),
            Self::ChangedByExpansion(placeholder) => (
                format!(
                    "the shell would expand the secret behind {placeholder} into code or a file's line, where some of its characters have a meaning"
                ),
                IN_A_VARIABLE,
            ),
            Self::WrongEncoding(placeholder) => (
                format!("the secret behind {placeholder} was read in the wrong encoding"),
                "Print its file through iconv as UTF-8, and use the placeholder that that shows.",
            ),
            Self::Utf16File => (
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
            Self::Masked(mask) => (
                format!(
                    "it would save `{mask}` over a secret. That is how the secret was shown, and not what the file holds"
                ),
                "Edit only the lines that are to change, and leave those with a mask out of the edit.",
            ),
            Self::Cut => ("it would leave only a part of a secret, which was shown cut".to_owned(), EDIT_AROUND),
            Self::Changed(placeholder) => (
                format!(
                    "the file does not hold the value behind {placeholder}, which may be mistyped or have been changed since it was read"
                ),
                "Read this file again, and copy the text to replace from what it shows now.",
            ),
            Self::Unseen(name) => (
                format!(
                    "it would overwrite {}, which the file holds now and you have not been shown",
                    name.as_deref().unwrap_or("a secret")
                ),
                EDIT_AROUND,
            ),
            Self::InMessage { file, placeholder } => (
                format!("it would publish {file} as a message, and that file holds the real value of {placeholder}"),
                "Use a text that names the variable in place of the placeholder.",
            ),
            Self::Unknown(list) => (
                format!("the value behind {list} is not known in this session"),
                "Check the id for a typo. If a file or a command showed it, read the file or run the command again, and use \
                 the placeholder that it shows. If the user gave it, or it was shown only once, ask the user for it.",
            ),
            Self::Declined(list) => (format!("the user declined this use of {list}"), GO_ON_WITHOUT),
            Self::Unanswered(list) => (
                format!(
                    "this use of {list} needs the user's confirmation, and none was given. It needs none on this machine: in \
                     a call that names no foreign host, and in a file that git ignores"
                ),
                GO_ON_WITHOUT,
            ),
        };
        format!("{REFUSED} {cause}. {advice}")
    }
}
