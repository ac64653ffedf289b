//! What all the files together say is secret.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::io;
use std::path::PathBuf;

use anyhow::{Context, Result};
use context_gateway::session_log::Unreadable;
use context_gateway::types::Secret;
use context_gateway::{Session, replay};
use rayon::prelude::*;

use crate::gateway::Gateway;
use crate::stored::{Item, Placeholders, Plan, Tally};
use crate::{sessions, terminal};

/// Values never leave the plugin, so they cannot be copied between its sessions. Each worker's session learns them
/// again from the `sources`: the items in which each secret was first seen.
#[derive(Default)]
pub struct Knowledge {
    sources: Vec<Item>,
    /// By id.
    pub secrets: BTreeMap<String, Secret>,
    sent: BTreeSet<String>,
    /// The placeholders that the sessions hold already.
    history: Placeholders,
}

impl Knowledge {
    /// Reads every target. Adds Pi's files of long output to the plan, and removes the targets that cannot be read.
    pub fn gather(gateway: &Gateway, plan: &mut Plan) -> Result<Self> {
        let targets = plan.targets.iter().map(|target| &target.item);
        let in_stores = plan.sessions.iter().filter(|file| file.is_in_store()).cloned().map(Item::Session);
        let items: Vec<Item> = in_stores.chain(targets.cloned()).collect();
        let files: Vec<_> = items.iter().filter_map(Item::session).cloned().collect();
        let mut knowledge = Self { history: Placeholders::of(&files), ..Self::default() };
        let overflow_paths = knowledge.survey(gateway, items, plan);
        let overflow_files = plan.add_overflow_files(overflow_paths);
        knowledge.survey(gateway, overflow_files, plan);
        Ok(knowledge)
    }

    /// Returns the paths of overflow files, each with the item that names it.
    fn survey(&mut self, gateway: &Gateway, items: Vec<Item>, plan: &mut Plan) -> Vec<(Item, PathBuf)> {
        let progress = terminal::progress(items.len(), "Learning");
        let surveys: Vec<_> = items
            .par_iter()
            .map(|item| gateway.with_session(|session| self.read(gateway, session, item)))
            .inspect(|_| progress.inc(1))
            .collect();
        let (mut overflow_paths, mut failed) = (Vec::new(), HashSet::new());
        for (item, survey) in items.into_iter().zip(surveys) {
            match survey {
                Ok((tally, secrets)) => {
                    overflow_paths.extend(tally.overflow_paths.iter().map(|path| (item.clone(), path.clone())));
                    self.add(item, tally, secrets);
                }
                Err(error) if failed.insert(item.path().to_owned()) => {
                    plan.unreadable.push(Unreadable::new(item.path().display(), &error.context("left as it is")));
                }
                Err(_) => {}
            }
        }
        plan.targets.retain(|target| !failed.contains(target.item.path()));
        overflow_paths
    }

    fn add(&mut self, item: Item, tally: Tally, secrets: Vec<Secret>) {
        self.sent.extend(item.sent_ids(&tally));
        if tally.ids().any(|id| !self.secrets.contains_key(&id)) {
            self.sources.push(item);
        }
        for secret in secrets {
            self.secrets.entry(sessions::id(&secret.placeholder).to_owned()).or_insert(secret);
        }
    }

    /// Whether a session or a side file holds this secret, or its placeholder.
    pub fn holds(&self, id: &str) -> bool {
        self.secrets.contains_key(id) || self.history.has(id)
    }

    pub fn is_empty(&self) -> bool {
        self.secrets.is_empty() && self.history.is_empty()
    }

    pub fn is_source(&self, item: &Item) -> bool {
        self.sources.iter().any(|source| source.path().as_os_str() == item.path().as_os_str())
    }

    /// The ids of the secrets that stand in text that went to a provider.
    pub fn sent_ids(&self) -> impl Iterator<Item = &str> {
        self.sent.iter().map(String::as_str)
    }

    /// A session that knows every secret. Open all such sessions before cleaning one of the `sources`.
    pub fn session(&self, gateway: &Gateway, plan: &Plan) -> Result<Session> {
        let mut session = gateway.session()?;
        self.history.recall_all(&mut session)?;
        plan.enter_all(&mut session)?;
        for source in &self.sources {
            source.clean(&mut session, &mut io::sink()).with_context(|| source.path().display().to_string())?;
        }
        replay::ensure_room(&mut session).context("nothing was changed; name fewer sessions at a time")?;
        Ok(session)
    }

    fn read(&self, gateway: &Gateway, session: &mut Session, item: &Item) -> Result<(Tally, Vec<Secret>)> {
        self.history.recall_for(gateway, session, item)?;
        let tally = item.clean(session, &mut io::sink())?;
        replay::ensure_room(session)?;
        let secrets = session.describe_secrets(&tally.placeholders())?;
        Ok((tally, secrets))
    }
}
