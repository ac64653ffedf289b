use std::path::PathBuf;

use clap::{Args, Parser, Subcommand};

const EXAMPLES: &str = "\
Examples:
  context-gateway report                       which credentials are in my Pi sessions?
  context-gateway replay s.jsonl --out c.jsonl make a session safe to share
  kubectl logs api | context-gateway redact    hide the secrets in any text

Exit status: 0 done, 1 secrets found under --fail-on-secret, 2 error.";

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

#[derive(Debug, Subcommand)]
pub enum Command {
    /// Send a Pi session through the whole pipeline and write a clean copy
    #[command(after_help = "Example:\n  context-gateway replay session.jsonl --out clean.jsonl")]
    Replay(Replay),
    /// Hide the secrets in standard input, or in files
    #[command(
        after_help = "Examples:\n  context-gateway redact < .env\n  context-gateway redact --out-dir clean *.log"
    )]
    Redact(Redact),
    /// List the credentials in Pi sessions, and what fills their context
    #[command(after_help = "Examples:\n  context-gateway report --html report.html\n  \
        context-gateway report sessions/ --json --fail-on-secret")]
    Report(Report),
    /// List a session's history without bodies, or print one result
    #[command(after_help = "Examples:\n  context-gateway show session.jsonl\n  \
        context-gateway show session.jsonl --call call_7")]
    Show(Show),
    /// Say which agents are protected here, and check the config, the key and the component
    Doctor,
    /// Copy this command and the plugins beside it into place, and add the plugin to each agent on PATH
    Install(Install),
    /// Undo `install`. The key, the config and the grants stay
    Uninstall(Install),
    /// Print a completion script for a shell
    #[command(after_help = "Example:\n  source <(context-gateway completions bash)")]
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
}

#[derive(Debug, Args)]
pub struct Install {
    /// The folder that holds bin/ and share/ [default: ~/.local]
    #[arg(long, value_name = "DIR")]
    pub prefix: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub struct Replay {
    /// The session file, which is never changed
    #[arg(value_name = "SESSION.jsonl")]
    pub session: PathBuf,
    /// Write here, with mode 600, instead of to standard output
    #[arg(long, value_name = "FILE")]
    pub out: Option<PathBuf>,
}

#[derive(Debug, Args)]
pub struct Redact {
    /// Write each FILE to this folder under its own name
    #[arg(long, value_name = "DIR", requires = "files")]
    pub out_dir: Option<PathBuf>,
    /// Files to redact, each with no memory of the others
    #[arg(value_name = "FILE", requires = "out_dir")]
    pub files: Vec<PathBuf>,
}

#[derive(Debug, Args)]
pub struct Report {
    /// Session files, or folders to search for *.jsonl [default: Pi's sessions]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Print JSON instead of the summary
    #[arg(long)]
    pub json: bool,
    /// Also write a page that needs no network
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Exit with 1 if any secret is found
    #[arg(long)]
    pub fail_on_secret: bool,
}

#[derive(Debug, Args)]
pub struct Show {
    /// The session file
    #[arg(value_name = "SESSION.jsonl")]
    pub session: PathBuf,
    /// Print the result of this call, redacted
    #[arg(long, value_name = "ID")]
    pub call: Option<String>,
}
