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
    /// With the names of the new providers.
    Stopped(String),
}

pub fn supervise(command: &mut Command, copy: &SettingsCopy, config: &LaunchConfig) -> Result<Ending> {
    let (is_running, exit) = mpsc::channel::<()>();
    let watch = move || {
        while exit.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout) {
            // A file that cannot be read may be half written, so it waits for the next round.
            if let Ok(Some(names)) = copy.new_providers(config) {
                return job::terminate().is_ok().then_some(names);
            }
        }
        None
    };
    thread::scope(|scope| {
        let watcher = scope.spawn(watch);
        let status = child::supervise(command);
        drop(is_running);
        let names = watcher.join().expect("the watcher does not panic");
        Ok(names.map_or(Ending::Exited(status?), Ending::Stopped))
    })
}
