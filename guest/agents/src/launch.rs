//! How `context-gateway run` puts its proxy between an agent and the provider.

use crate::layout::Path;

/// The settings for one agent, or for any program.
pub struct Launch {
    /// The variables that name a base URL.
    pub endpoints: &'static [Endpoint],
    /// The files from which it takes variables that are not set: the nearest at or above the working folder, and those
    /// in the user's home.
    pub dotenv_files: &'static [&'static str],
    /// Its files of settings, the weakest first. Each lies at the first of its locations that applies.
    pub settings: &'static [&'static [Location]],
    /// Base URLs in those settings, which outrank the variables.
    pub providers: Option<Providers>,
    /// When this holds, any project's settings may set a base URL. Otherwise that depends on whether the agent trusts
    /// the project, which only it knows.
    pub trusts_projects: Option<Sign>,
    /// Flags that outrank a variable. Each is taken out, and its value is put into that variable.
    pub flags: &'static [(&'static str, &'static str)],
    /// The flags that name its working folder.
    pub folder_flags: &'static [&'static str],
    /// Variables that are set for the run.
    pub variables: &'static [(&'static str, &'static str)],
    /// With one of these as its first argument it calls no model, and is started as it is.
    pub idle_commands: &'static [&'static str],
    /// Conditions under which requests would bypass the proxy, each with the reason that the user is given.
    pub obstacles: &'static [(Sign, &'static str)],
    /// The argument in which its shell tool takes a folder.
    pub folder_argument: Option<&'static str>,
    /// Its tool for putting a question to the user.
    pub dialog: Option<Dialog>,
    /// What it shows the model in place of a secret, if it masks some itself. That cannot be undone.
    pub mask: Option<&'static str>,
    /// How such an agent lets us hide a secret before it does.
    pub result_hook: Option<ResultHook>,
}

/// A variable that names a base URL.
pub struct Endpoint {
    /// Its name.
    pub variable: &'static str,
    /// The settings that count when it is not set.
    pub settings: &'static [Path],
    /// Where requests go when nothing names another place. With `None` the variable must be set.
    pub default: Option<&'static str>,
    /// Its requests cannot be checked, so each is refused with this reason.
    pub refusal: Option<&'static str>,
}

pub(crate) const fn endpoint(variable: &'static str, default: &'static str) -> Endpoint {
    Endpoint { variable, settings: &[], default: Some(default), refusal: None }
}

pub(crate) const fn closed(variable: &'static str, reason: &'static str) -> Endpoint {
    Endpoint { variable, settings: &[], default: None, refusal: Some(reason) }
}

/// Where a file may lie.
#[derive(Clone, Copy)]
pub enum Location {
    /// At this path below a variable's value, if that is set. An empty path means the value itself.
    Variable(&'static str, &'static str),
    /// Below the user's home.
    Home(&'static str),
    /// Below the working folder.
    Project(&'static str),
    /// At an absolute path: one for Linux, and one for macOS.
    System(&'static str, &'static str),
}

/// A setting that lists providers. The agent gets a copy of its strongest file, with each of them redirected.
pub struct Providers {
    /// The top-level key, whose members are named for providers. Each counts from the strongest file that has it.
    pub key: &'static str,
    /// From such a member to the objects with a `baseUrl`. `*` stands for each element of a list.
    pub entries: Path,
    /// For an entry without one, by its provider's name.
    pub defaults: &'static [(&'static str, &'static str)],
    /// Providers that take no base URL, or whose logins are renewed in the file, which a copy would lose.
    pub barred: &'static [&'static str],
    /// The flags and the setting that say which is used.
    pub selected: Option<(&'static [&'static str], Path)>,
    /// The section of the settings whose `baseUrl` selects one of the entries.
    pub picked_in: Option<&'static str>,
    /// The variable that names the copy.
    pub variable: &'static str,
    /// A file that the agent looks for beside the original, and the variable that names it.
    pub neighbour: Option<(&'static str, &'static str)>,
}

/// A condition on an agent's settings, variables or arguments. An empty list of values matches any value.
pub enum Sign {
    /// A setting has one of these values.
    Setting(Path, &'static [&'static str]),
    /// A variable has one of these values.
    Variable(&'static str, &'static [&'static str]),
    /// A flag has one of these values.
    Flag(&'static str, &'static [&'static str]),
    /// The subcommand may be one of these.
    Command(&'static [&'static str]),
    /// One of these holds.
    Any(&'static [Sign]),
    /// None of these holds.
    NoneOf(&'static [Sign]),
}

/// A tool that puts a question to the user.
pub struct Dialog {
    /// Its name.
    pub tool: &'static str,
    /// Its arguments, with a [`Marker`] for the question and for the list of options.
    pub input: &'static str,
    /// One option, with a [`Marker`] for its label.
    pub option: &'static str,
    /// How many options it takes.
    pub max_options: usize,
    /// What stands before and after the label that was picked, on a line of the result.
    pub answer: (&'static str, &'static str),
}

/// What stands for a JSON value in a table's templates.
pub struct Marker;

#[allow(missing_docs)]
impl Marker {
    pub const QUESTION: &str = "$QUESTION";
    pub const OPTIONS: &str = "$OPTIONS";
    pub const LABEL: &str = "$LABEL";
    pub const URL: &str = "$URL";
}

/// A hook that posts each result to the proxy, and takes back what the model is to see.
#[derive(Clone, Copy)]
pub struct ResultHook {
    /// The flag that names a folder with the files that define it.
    pub flag: &'static str,
    /// Their names and contents, with a [`Marker`] for the address.
    pub files: &'static [(&'static str, &'static str)],
    /// The member of what it posts that names the tool.
    pub tool: &'static str,
    /// The one with the call's arguments.
    pub arguments: &'static str,
    /// The one with the result.
    pub result: &'static str,
    /// The result's member with the text.
    pub text: &'static str,
    /// The member of the answer that holds a changed result.
    pub answer: &'static str,
}

pub(crate) const OPENAI: &str = "https://api.openai.com/v1";
pub(crate) const ANTHROPIC: &str = "https://api.anthropic.com/v1";
pub(crate) const GOOGLE: &str = "https://generativelanguage.googleapis.com";

/// For a program that is built on a provider's SDK. The agents' tables start from this.
pub const ANY_PROGRAM: Launch = Launch {
    endpoints: &[
        endpoint("OPENAI_BASE_URL", OPENAI),
        endpoint("ANTHROPIC_BASE_URL", ANTHROPIC),
        endpoint("GOOGLE_GEMINI_BASE_URL", GOOGLE),
    ],
    dotenv_files: &[".env"],
    settings: &[],
    providers: None,
    trusts_projects: None,
    flags: &[],
    folder_flags: &[],
    variables: &[],
    idle_commands: &[],
    obstacles: &[(
        Sign::Variable("OPENAI_API_BASE", &[]),
        "some libraries take OPENAI_API_BASE before OPENAI_BASE_URL. Unset it, and set OPENAI_BASE_URL to its value",
    )],
    folder_argument: None,
    dialog: None,
    mask: None,
    result_hook: None,
};

/// Agents that no proxy can protect: the names under which each runs, and why not.
pub const OUT_OF_REACH: &[(&[&str], &str)] = &[
    (&["cursor", "cursor-agent"], "Cursor's own servers call the model, so its requests never pass this machine"),
    (&["amp"], "Amp's own servers call the model, so its requests never pass this machine"),
    (&["aider"], "Aider takes its edits from plain text, so a placeholder would be written over the secret"),
];
