use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

const EXAMPLES: &str = "\
Examples:
  context-gateway report                       which credentials do I have to rotate?
  context-gateway scrub --write                clean them out of my agents' sessions
  context-gateway scan --staged                is there one in this commit?
  context-gateway replay s.jsonl --out c.jsonl make a session safe to share
  kubectl logs api | context-gateway redact    hide the secrets in any text

Exit status: 0 done, 1 secrets found by scan or under --fail-on-secret, or left by scrub --write, 2 error.";

/// Hides credentials in coding agents' sessions, and shows what fills their context.
#[derive(Debug, Parser)]
#[command(name = "context-gateway", version, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub setup: Setup,
}

#[derive(Debug, Args)]
#[command(next_help_heading = "Setup")]
pub struct Setup {
    /// Use this config instead of ~/.config/context-gateway/config.jsonc
    #[arg(long, global = true, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// Use this component instead of the embedded one
    #[arg(long, global = true, value_name = "FILE.wasm")]
    pub plugin: Option<PathBuf>,
}

impl Setup {
    /// The same for another process of this command, in any folder.
    pub fn flags(&self) -> std::io::Result<Vec<OsString>> {
        let mut flags = Vec::new();
        for (flag, path) in [("--config", &self.config), ("--plugin", &self.plugin)] {
            if let Some(path) = path {
                flags.extend([flag.into(), std::path::absolute(path)?.into()]);
            }
        }
        Ok(flags)
    }
}

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Start an agent under protection, or any program that calls a model
    #[command(
        after_help = "Examples:\n  context-gateway run codex\n  context-gateway run codex exec 'fix the build'\n  \
        context-gateway run gemini --resume latest\n  context-gateway run -- python my_agent.py\n\nThe exit status is the agent's own."
    )]
    Run(Run),
    /// Hand your agents a secret outside the chat, or manage those that are stored
    #[command(
        subcommand,
        after_help = "Examples:\n  context-gateway secret add STRIPE_KEY\n  \
        pbpaste | context-gateway secret add STRIPE_KEY"
    )]
    Secret(Secret),
    /// List the credentials in agents' sessions, and what fills their context
    #[command(after_help = "Examples:\n  context-gateway report --html report.html\n  \
        context-gateway report sessions/ --json --fail-on-secret")]
    Report(Report),
    /// Hide the secrets in stored sessions and their side files
    #[command(after_help = "Examples:\n  context-gateway scrub\n  context-gateway scrub ~/.claude --write\n  \
        context-gateway scrub --undo")]
    Scrub(Scrub),
    /// Say where files hold secrets
    #[command(after_help = "Examples:\n  context-gateway scan\n  context-gateway scan --staged\n  \
        context-gateway scan --since origin/main")]
    Scan(Scan),
    /// Hide the secrets in standard input, or in files
    #[command(after_help = "Examples:\n  context-gateway redact .env\n  context-gateway redact --out-dir clean logs/")]
    Redact(Redact),
    /// Send a session through the whole pipeline and write a clean copy
    #[command(after_help = "Example:\n  context-gateway replay session.jsonl --out clean.jsonl")]
    Replay(Replay),
    /// List a session's history without bodies, or print one result
    #[command(after_help = "Examples:\n  context-gateway show session.jsonl\n  \
        context-gateway show session.jsonl --call call_7")]
    Show(Show),
    /// Say which agents are protected here, and check the config, the key and the component
    Doctor,
    /// Copy this command and the plugins beside it into place, and add the plugin to each agent on PATH
    Install(Install),
    /// Undo `install`. The key, the config, the grants and the store stay
    Uninstall(Install),
    /// Run the component for Claude Code's mod
    #[command(hide = true)]
    Pipe {
        /// That of the mod's own component
        sha256: String,
    },
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(context-gateway completions bash)")]
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
}

#[derive(Debug, Subcommand)]
pub enum Secret {
    /// Store a value that you type unseen or pipe in, and print its placeholder
    Add {
        /// What to call it, such as STRIPE_KEY
        name: String,
    },
    /// List the stored secrets, without their values
    List,
    /// Delete a stored secret
    Forget {
        /// Its name or its placeholder
        name: String,
    },
}

#[derive(Debug, Args)]
pub struct Install {
    /// The folder that holds bin/ and share/ [default: ~/.local]
    #[arg(long, value_name = "DIR")]
    pub prefix: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub struct Run {
    /// codex, claude, gemini, qwen, copilot or cline, by name or path, and then its own arguments. After `--`, any
    /// program that honours OPENAI_BASE_URL or ANTHROPIC_BASE_URL
    #[arg(value_name = "AGENT", required = true, trailing_var_arg = true)]
    pub command: Vec<OsString>,
}

impl Run {
    /// Whether `--` stands before the command. Clap does not say.
    pub fn is_any_program(&self) -> bool {
        std::env::args_os().rev().nth(self.command.len()).is_some_and(|word| word == "--")
    }
}

#[derive(Debug, Args)]
pub struct Replay {
    /// The session, which is never changed
    #[arg(value_name = "SESSION")]
    pub session: PathBuf,
    /// Write here, with mode 600, instead of to standard output
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub struct Redact {
    /// Write each file, and what each folder holds, to this folder
    #[arg(long, value_name = "DIR", requires = "paths")]
    pub out_dir: Option<PathBuf>,
    /// Files or folders. Each file is redacted with no memory of the others [default: standard input]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
}

#[derive(Debug, Args)]
pub struct Scrub {
    /// Sessions, or folders to search for them [default: every agent's sessions]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Change the files. Without this, only say what would be done
    #[arg(long)]
    pub write: bool,
    /// Keep no sealed copy for --undo
    #[arg(long, requires = "write")]
    pub no_undo: bool,
    /// Put back what the last scrub changed, within 7 days
    #[arg(long, conflicts_with_all = ["paths", "write", "no_undo"])]
    pub undo: bool,
}

#[derive(Debug, Args)]
pub struct Scan {
    /// Files, or folders in which to skip what git ignores [default: this folder]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Judge the lines that the next commit adds
    #[arg(long)]
    pub staged: bool,
    /// Judge the lines that each commit after REF adds
    #[arg(long, value_name = "REF", conflicts_with = "staged")]
    pub since: Option<String>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
    /// Also list examples, and each candidate that was kept with the reason
    #[arg(long)]
    pub explain: bool,
}

#[derive(Debug, Args)]
pub struct Report {
    /// Sessions, or folders to search for them [default: every agent's sessions]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Print JSON instead of the summary
    #[arg(long)]
    pub json: bool,
    /// Also write a page that needs no network
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Exit with 1 if there is a credential to rotate
    #[arg(long)]
    pub fail_on_secret: bool,
}

#[derive(Debug, Args)]
pub struct Show {
    /// The session: a file, or STORE#ID for one in OpenCode's store
    #[arg(value_name = "SESSION")]
    pub session: PathBuf,
    /// Print the result of this call, redacted
    #[arg(long, value_name = "ID")]
    pub call: Option<String>,
}
