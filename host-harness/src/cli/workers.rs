//! Work on every core, with one plugin session for each.

use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::Result;
use context_gateway::Session;
use rayon::prelude::*;

use crate::terminal;

pub struct Workers(Vec<Session>);

impl Workers {
    /// Every session is open before any work begins. There are no more of them than `items`.
    pub fn open(items: usize, open: impl Fn() -> Result<Session> + Sync) -> Result<Self> {
        (0..rayon::current_num_threads().min(items)).into_par_iter().map(|_| open()).collect::<Result<_>>().map(Self)
    }

    /// The answers of `work`, in the order of `items`, which is also the order in which they are begun.
    pub fn map<T: Sync, R: Send>(
        &mut self,
        doing: &'static str,
        items: &[T],
        work: impl Fn(&mut Session, &T) -> R + Sync,
    ) -> Vec<R> {
        let (next, progress) = (AtomicUsize::new(0), terminal::progress(items.len(), doing));
        let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < items.len());
        let by_worker = self.0.par_iter_mut().flat_map_iter(|session| {
            std::iter::from_fn(take).map(|index| (index, work(session, &items[index]))).inspect(|_| progress.inc(1))
        });
        let mut answers: Vec<_> = by_worker.collect();
        answers.sort_by_key(|(index, _)| *index);
        answers.into_iter().map(|(_, answer)| answer).collect()
    }
}
