//! Decides what becomes of the placeholders in a tool call, so that no secret is lost, changed or published.
//!
//! A call is first read as a `plan`: the files that it changes, and the other places where a placeholder stands. Each
//! placeholder then gets a `Use`: its value as that place needs it, and the destination to ask about if the call
//! shows that it would be published. Whatever cannot be done safely is refused before anyone is asked.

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

use context_gateway_json_edit::Edit;

pub use self::choice::{Choice, LabelledChoice, Question};
pub(crate) use self::destination::Destination;
pub(crate) use self::files::{Files, Location, TargetFile, Tracking};
pub(crate) use self::grants::{Grants, Permit};
use self::plan::Plan;
use self::refusal::Refusal;
use self::uses::Use;
use crate::firewall::Firewall;
use crate::json;
use crate::tool::ToolCall;
use crate::workplace::Workplace;

/// The files that a review of `call` needs, as the call spells them. `None` if it is to run as it is.
/// Each error in this module is the text for the model.
pub(crate) fn files_to_read(workplace: &Workplace, call: &ToolCall) -> Result<Option<Vec<String>>, String> {
    let mut paths = message::files_posted_by(call);
    let of_changes = |plan: &Plan| {
        let changed = plan.changes.iter().flat_map(|change| [Some(&change.path), change.moves_to.as_ref()]);
        paths.extend(changed.flatten().cloned());
        Ok(())
    };
    let mask = workplace.mask();
    let has_plan = mangled::may_need_review(&call.input, mask) && with_plan(call, mask, of_changes)?.is_some();
    let mut seen = foldhash::HashSet::default();
    paths.retain(|path| seen.insert(path.clone()));
    Ok((has_plan || !paths.is_empty()).then_some(paths))
}

/// The uses of secrets in one call.
pub(crate) struct Review {
    /// Those that wait for a grant or an answer.
    open: Vec<Use>,
    settled: Vec<Use>,
}

impl Review {
    /// Works out each use, or why the call cannot be carried out safely.
    pub fn of(firewall: &mut Firewall, call: &ToolCall, files: &Files) -> Result<Self, String> {
        message::check_posted_files(firewall, call, files).map_err(|refusal| refusal.reason())?;
        let open = with_plan(call, firewall.workplace.mask(), |plan| {
            let mut uses = Vec::new();
            for change in &plan.changes {
                uses.extend(file::uses(firewall, change, files)?);
            }
            uses.extend(command::uses(firewall, plan)?);
            uses::check_agreement(&uses)?;
            Ok(uses)
        })?;
        Ok(Self { open: open.unwrap_or_default(), settled: Vec::new() })
    }

    /// What the open uses need to be granted.
    pub fn permits(&self, firewall: &Firewall) -> impl Iterator<Item = Permit> {
        self.open.iter().filter_map(|it| Permit::of(firewall, it))
    }

    /// Settles each use that needs no permit, or whose permit `is_granted`.
    pub fn settle(&mut self, firewall: &Firewall, is_granted: impl Fn(&Permit) -> bool) {
        let is_settled = |it: &mut Use| !it.is_unknown() && Permit::of(firewall, it).is_none_or(|it| is_granted(&it));
        self.settled.extend(self.open.extract_if(.., is_settled));
    }

    /// The question about the open uses, if there are any.
    pub fn question(&self, firewall: &Firewall) -> Result<Option<Question>, String> {
        let has_unknown = self.open.iter().any(Use::is_unknown);
        // One answer could not both put a value in and keep a placeholder.
        if has_unknown && !self.open.iter().all(Use::is_unknown) {
            return Err(wording::declined(&self.open).reason());
        }
        let uses_value = [Choice::Once, Choice::Session, Choice::Always].into_iter().filter(|_| !has_unknown);
        let keeping = Some(Choice::KeepPlaceholder).filter(|_| !self.open.iter().any(|it| it.displaces_secret));
        let choices = [Choice::No].into_iter().chain(uses_value).chain(keeping);
        Ok((!self.open.is_empty()).then(|| wording::question(firewall, &self.open, choices)))
    }

    /// What the model and the user are told when nobody answered.
    pub fn unanswered(&self, firewall: &Firewall) -> (String, String) {
        (wording::unanswered(&self.open).reason(), wording::unanswered_notice(firewall, &self.open))
    }

    /// The edits that put the values in, given the user's choice for the open uses.
    pub fn conclude(mut self, firewall: &mut Firewall, call: &ToolCall, choice: Choice) -> Result<Vec<Edit>, String> {
        match choice {
            Choice::No => return Err(wording::declined(&self.open).reason()),
            Choice::KeepPlaceholder => uses::keep_placeholders(&mut self.settled, &self.open),
            Choice::Once | Choice::Session | Choice::Always => self.settled.append(&mut self.open),
        }
        Ok(with_plan(call, firewall.workplace.mask(), |plan| Ok(uses::carry_out(firewall, plan, self.settled)))?
            .unwrap_or_default())
    }
}

/// A plan borrows from the parsed input, so it cannot be kept while the host reads files or asks. It is made again.
fn with_plan<T>(
    call: &ToolCall,
    mask: Option<&str>,
    work: impl FnOnce(&Plan) -> Result<T, Refusal>,
) -> Result<Option<T>, String> {
    json::read(&call.input, |input| Plan::of(&call.tool_name, input, mask).as_ref().map(work).transpose())
        .unwrap_or(Err(Refusal::UnreadableInput))
        .map_err(|refusal| refusal.reason())
}
