//! Stops an agent in which the user sets up a provider, as with `/auth`. The agent keeps that address in memory, where
//! it cannot be redirected, and its next prompt would send the whole conversation there unchecked.

use std::process::{Command, ExitStatus};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use anyhow::Result;

use super::changes::SettingsCopy;
use super::config::LaunchConfig;
use crate::run::{child, job};

/// Far less than it takes to type a prompt.
const INTERVAL: Duration = Duration::from_millis(100);

pub enum Ending {
    Exited(ExitStatus),
    /// Stopped by `run`. Holds the names of the new providers.
    Stopped(String),
}

pub fn supervise(command: &mut Command, copy: &SettingsCopy, config: &LaunchConfig) -> Result<Ending> {
    // Nothing is sent: dropping the sender tells the watcher that the agent has ended.
    let (sender, receiver) = mpsc::channel::<()>();
    let watch = move || {
        while receiver.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
            // After a failure, as with a file that is half written, the next round tries again.
            if let Ok(Some(names)) = copy.new_providers(config)
                && job::terminate().is_ok()
            {
                return Some(names);
            }
        }
        None
    };
    thread::scope(|scope| {
        let watcher = scope.spawn(watch);
        let status = child::supervise(command);
        drop(sender);
        let names = watcher.join().expect("the watcher does not panic");
        Ok(names.map_or(Ending::Exited(status?), Ending::Stopped))
    })
}
