//! Runs an agent as a child that has this process's terminal, signals and exit status.

use std::convert::Infallible;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{self, Command, ExitStatus};

use anyhow::{Context, Result};
use rustix::process::{Pid, Signal, kill_process};
use signal_hook::consts::{SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2};
use signal_hook::iterator::SignalsInfo;
use signal_hook::iterator::exfiltrator::WithOrigin;

/// Replaces this process with the program (`exec`), for runs that need no proxy.
pub fn replace_self(command: &mut Command) -> Result<Infallible> {
    Err(command.exec()).with_context(|| cannot_start(command))
}

/// Runs the program on this process's terminal, and passes signals on until it ends.
pub fn supervise(command: &mut Command) -> Result<ExitStatus> {
    #[cfg(target_os = "linux")]
    end_with_parent(command);
    // Spawned before our handlers are set, so that the child inherits ignored signals, as under `nohup`.
    let mut child = command.spawn().with_context(|| cannot_start(command))?;
    let mut signals = SignalsInfo::<WithOrigin>::new([SIGCHLD, SIGHUP, SIGINT, SIGQUIT, SIGTERM, SIGUSR1, SIGUSR2])?;
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        for origin in signals.wait() {
            let has_reached_child = match origin.signal {
                SIGCHLD => true,
                // The terminal sends these to the whole process group.
                SIGINT | SIGQUIT => origin.process.is_none_or(|sender| sender.pid == 0),
                _ => false,
            };
            if let Some(signal) = Signal::from_named_raw(origin.signal).filter(|_| !has_reached_child) {
                let _ = kill_process(Pid::from_child(&child), signal);
            }
        }
    }
}

/// Ends this process with the same exit code, or by the same signal.
pub fn exit_as(status: ExitStatus) -> ! {
    if let Some(signal) = status.signal() {
        let _ = signal_hook::low_level::emulate_default_handler(signal);
        process::exit(128 + signal);
    }
    process::exit(status.code().unwrap_or(1))
}

/// Terminates the child if this process dies. Without its proxy, the agent would only block the terminal.
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn end_with_parent(command: &mut Command) {
    // SAFETY: the closure makes one system call, and neither allocates nor locks.
    unsafe { command.pre_exec(|| Ok(rustix::process::set_parent_process_death_signal(Some(Signal::TERM))?)) };
}

fn cannot_start(command: &Command) -> String {
    format!("cannot start {}", command.get_program().display())
}
