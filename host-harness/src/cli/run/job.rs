//! Ends an agent and the launchers around it. A launcher may not pass a signal on: Qwen Code's does not.

use std::iter;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;
use rustix::process::{Pid, Signal, getpgid, getpgrp, kill_process};
use sysinfo::{ProcessRefreshKind, ProcessStatus, ProcessesToUpdate, System};

/// How long the agent has to save its session and restore the terminal.
const GRACE_PERIOD: Duration = Duration::from_secs(5);
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// Terminates this process's descendants, and waits for them. Like Ctrl-C, it spares those in another process group.
pub fn terminate() -> Result<()> {
    let mut system = System::new()?;
    refresh(&mut system, ProcessesToUpdate::All);
    let own = sysinfo::Pid::from_u32(std::process::id());
    let parent = |pid: &sysinfo::Pid| system.process(*pid)?.parent();
    let is_descendant = |pid: &sysinfo::Pid| iter::successors(parent(pid), parent).any(|ancestor| ancestor == own);
    let is_in_group = |pid: &sysinfo::Pid| native(*pid).is_some_and(|pid| getpgid(Some(pid)) == Ok(getpgrp()));
    let mut running: Vec<_> = system.processes().keys().copied().filter(is_descendant).filter(is_in_group).collect();

    send(&running, Signal::TERM);
    let deadline = Instant::now() + GRACE_PERIOD;
    while !running.is_empty() && Instant::now() < deadline {
        thread::sleep(POLL_INTERVAL);
        refresh(&mut system, ProcessesToUpdate::Some(&running));
        running.retain(|pid| system.process(*pid).is_some_and(|it| it.status() != ProcessStatus::Zombie));
    }
    send(&running, Signal::KILL);
    Ok(())
}

fn refresh(system: &mut System, processes: ProcessesToUpdate) {
    system.refresh_processes_specifics(processes, true, ProcessRefreshKind::nothing().without_tasks());
}

fn send(processes: &[sysinfo::Pid], signal: Signal) {
    for pid in processes.iter().copied().filter_map(native) {
        // It may have ended already.
        let _ = kill_process(pid, signal);
    }
}

fn native(pid: sysinfo::Pid) -> Option<Pid> {
    Pid::from_raw(pid.as_u32().try_into().ok()?)
}
