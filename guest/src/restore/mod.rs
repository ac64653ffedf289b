//! Decides what becomes of the placeholders in a tool call, so that no secret is lost, changed or published.
//!
//! A call is first read as a `plan`: the files that it changes, and the other places where a placeholder stands. Each
//! placeholder then gets a `Use`: its value as that place needs it, and the destination to ask about if the secret
//! does not belong there. Whatever cannot be done safely is refused before anyone is asked.

mod change;
mod choice;
mod command;
mod destination;
mod file;
mod files;
mod grants;
mod mangled;
mod message;
mod patch;
mod plan;
mod privacy;
mod refusal;
mod shell_call;
mod shell_write;
mod uses;
mod wording;

use lru::LruCache;

pub use self::choice::{Choice, LabelledChoice};
use self::files::Files;
pub use self::files::{Location, TargetFile, Tracking};
pub use self::grants::Grants;
use self::grants::Permit;
use self::plan::Plan;
use self::refusal::Refusal;
use self::uses::Use;
use crate::config::RestorePolicy;
use crate::firewall::Firewall;
use crate::json::{self, Node};
use crate::tool::{Decision, ToolCall};

/// A host that never ends its calls must not make memory grow.
const MAX_OPEN_REVIEWS: usize = 64;

/// What came of a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Answer {
    Confirmed,
    Declined,
    Unanswered,
}

/// What the host has found out so far.
#[derive(Clone, Debug, Default)]
#[allow(missing_docs)]
pub struct Evidence {
    pub file: Option<TargetFile>,
    pub answer: Option<Answer>,
}

/// A review that is waiting for the host, or whose answer may still come.
#[derive(Default)]
struct Review {
    files: Files,
    /// What the question offered. Empty until there is one.
    choices: Vec<Choice>,
    permits: Vec<Permit>,
    chosen: Option<Choice>,
}

/// The reviews in progress, and what the user has granted.
pub struct Restorer {
    /// What needs no question any more.
    pub grants: Grants,
    policy: RestorePolicy,
    reviews: LruCache<String, Review>,
    /// Refusals that nobody was there to prevent.
    unheard: Vec<String>,
}

impl Restorer {
    /// Starts with nothing granted.
    pub fn new(policy: RestorePolicy) -> Self {
        Self { grants: Grants::default(), policy, reviews: LruCache::unbounded(), unheard: Vec::new() }
    }

    /// Reviews one call in the light of `evidence`.
    pub fn review(&mut self, firewall: &mut Firewall, call: &ToolCall, evidence: Evidence) -> Decision {
        if !mangled::may_need_review(&call.input) {
            return Decision::Run(Vec::new());
        }
        let is_new = evidence.file.is_none() && evidence.answer.is_none();
        let mut review = self.reviews.pop(&call.id).filter(|_| !is_new).unwrap_or_default();
        let decision = json::read(&call.input, |input| self.decide(firewall, call, input, evidence, &mut review))
            .unwrap_or(Err(Refusal::UnreadableInput))
            .unwrap_or_else(|refusal| Decision::Refuse(refusal.reason()));
        if matches!(decision, Decision::Run(_) | Decision::Refuse(_)) {
            review.files = Files::default();
        }
        self.reviews.put(call.id.clone(), review);
        if self.reviews.len() > MAX_OPEN_REVIEWS {
            self.reviews.pop_lru();
        }
        decision
    }

    /// Notes where the file that was last asked for lies.
    pub fn locate_file(&mut self, call_id: &str, location: Location) {
        if let Some(Review { files, .. }) = self.reviews.get_mut(call_id) {
            files.locations.extend(files.awaited.clone().map(|path| (path, location)));
        }
    }

    /// The answers to the open question of a call.
    pub fn choices(&self, call_id: &str) -> Vec<LabelledChoice> {
        let choices = self.reviews.peek(call_id).into_iter().flat_map(|review| &review.choices);
        choices.map(|&choice| LabelledChoice { choice, label: wording::label(choice) }).collect()
    }

    /// Takes the user's answer. One that was not offered counts as no.
    pub fn choose(&mut self, call_id: &str, choice: Choice) {
        if let Some(review) = self.reviews.get_mut(call_id) {
            review.choose(choice, &mut self.grants);
        }
    }

    /// Forgets a call's review.
    pub fn end_call(&mut self, call_id: &str) {
        self.reviews.pop(call_id);
    }

    pub(crate) fn take_unheard(&mut self) -> Vec<String> {
        std::mem::take(&mut self.unheard)
    }

    fn decide(
        &mut self,
        firewall: &mut Firewall,
        call: &ToolCall,
        input: Node,
        evidence: Evidence,
        review: &mut Review,
    ) -> Result<Decision, Refusal> {
        let Some(plan) = Plan::of(&call.tool_name, input) else { return Ok(Decision::Run(Vec::new())) };
        if let Some(path) = review.files.next_unread(&plan, evidence.file) {
            return Ok(Decision::ReadFile(path));
        }
        let mut uses = Vec::new();
        for change in &plan.changes {
            uses.extend(file::uses(firewall, change, &review.files)?);
        }
        uses.extend(command::uses(firewall, &plan)?);

        let (open, mut settled): (Vec<Use>, Vec<Use>) =
            uses.into_iter().partition(|it| self.needs_answer(firewall, it));
        match evidence.answer {
            _ if open.is_empty() => {}
            // One answer could not both put a value in and keep a placeholder.
            _ if open.iter().any(Use::is_unknown) && !open.iter().all(Use::is_unknown) => {
                return Err(wording::declined(&open));
            }
            Some(Answer::Declined) => return Err(wording::declined(&open)),
            Some(Answer::Unanswered) => {
                self.unheard.push(wording::unheard(firewall, &open));
                return Err(wording::unanswered(&open));
            }
            // Unless this instance asked about an unknown value, the yes was to the real one, before a trap.
            Some(Answer::Confirmed) if !review.choices.is_empty() || !open.iter().any(Use::is_unknown) => {
                match review.settle(firewall, &mut self.grants) {
                    Choice::No => return Err(wording::declined(&open)),
                    Choice::KeepPlaceholder => uses::keep_placeholders(&mut settled, &open),
                    Choice::Once | Choice::Session | Choice::Always => settled.extend(open),
                }
            }
            _ => {
                review.ask(firewall, &open);
                return Ok(Decision::Confirm(wording::question(firewall, &open)));
            }
        }
        Ok(Decision::Run(uses::carry_out(firewall, &plan, settled)))
    }

    fn needs_answer(&self, firewall: &Firewall, it: &Use) -> bool {
        let is_granted = |permit| self.policy == RestorePolicy::Always || self.grants.covers(&permit);
        it.is_unknown() || Permit::of(firewall, it).is_some_and(|permit| !is_granted(permit))
    }
}

impl Review {
    fn ask(&mut self, firewall: &Firewall, open: &[Use]) {
        let grants =
            [Choice::Once, Choice::Session, Choice::Always].into_iter().filter(|_| !open.iter().any(Use::is_unknown));
        let keeping = Some(Choice::KeepPlaceholder).filter(|_| !open.iter().any(|it| it.displaces_secret));
        self.choices = [Choice::No].into_iter().chain(grants).chain(keeping).collect();
        self.permits = open.iter().filter_map(|it| Permit::of(firewall, it)).collect();
        self.chosen = None;
    }

    fn choose(&mut self, choice: Choice, grants: &mut Grants) {
        let choice = if self.choices.contains(&choice) { choice } else { Choice::No };
        self.chosen = Some(choice);
        if matches!(choice, Choice::Session | Choice::Always) {
            self.permits.iter().for_each(|permit| grants.add(permit.clone(), choice == Choice::Always));
        }
    }

    /// What a yes means.
    fn settle(&mut self, firewall: &Firewall, grants: &mut Grants) -> Choice {
        if self.chosen.is_none() && !self.choices.is_empty() {
            let lasting = if wording::yes_lasts(firewall) { Choice::Session } else { Choice::Once };
            self.choose(if self.choices.contains(&lasting) { lasting } else { Choice::KeepPlaceholder }, grants);
        }
        self.chosen.unwrap_or(Choice::Once)
    }
}
