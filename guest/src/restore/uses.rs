//! One placeholder's use: its value as its place needs it, and where it would go.

use std::collections::BTreeMap;
use std::rc::Rc;

use context_gateway_json_edit::{Action, Edit};
use foldhash::{HashMap, HashSet};

use super::change::Spot;
use super::destination::Destination;
use super::plan::Plan;
use super::privacy;
use super::refusal::Refusal;
use crate::firewall::{Finder, Firewall, Secret};
use crate::spelling::{Slot, Spelt, line_around};
use crate::words::spliced;

/// How many foreign hosts of one call are asked about.
const MAX_HOSTS: usize = 32;

/// One placeholder and one place that its value would go to.
#[derive(Clone)]
pub(super) struct Use {
    pub spot: Spot,
    /// Absent if the value is not known.
    pub spelt: Option<Spelt>,
    /// The destination to ask about. `None` if no question is needed.
    pub destination: Option<Destination>,
    /// The file that would hold it afterwards.
    pub file: Option<Rc<str>>,
    /// The line that it stands on, for the user, unless it is in a command.
    pub line: String,
    /// The call takes another secret out of the same file.
    pub displaces_secret: bool,
}

impl Use {
    /// A use between two stretches of text, which needs no question.
    pub fn new(spot: &Spot, spelt: Option<Spelt>, around: (&str, &str)) -> Self {
        let (before, after) = line_around(around.0, around.1);
        let line =
            if spot.route.command.is_none() { format!("{before}{}{after}", spot.placeholder) } else { String::new() };
        Self { spot: spot.clone(), spelt, destination: None, file: None, line, displaces_secret: false }
    }

    /// This use once for `destination` and for each other place on its route that must be asked about, or else as it
    /// is. The model may use what it wrote itself anywhere.
    pub fn per_destination(self, firewall: &Firewall, destination: Option<Destination>) -> Vec<Self> {
        let (spot, secret) = (&self.spot, firewall.vault().get(firewall.vault().root(self.spot.id)));
        let is_free = firewall.is_allowed(spot.id) || secret.is_some_and(|secret| secret.was_found_by(Finder::Model));
        let was_published = secret.and_then(|secret| secret.name.as_deref()).is_some_and(privacy::is_published);
        let variable = spot
            .route
            .published_name
            .iter()
            .filter(|_| !was_published)
            .map(|name| Destination::Variable(firewall.printable(name)));
        let hosts = spot.route.hosts.iter().filter(|host| privacy::is_foreign(firewall, spot, host)).take(MAX_HOSTS);
        let hosts = hosts.map(|host| Destination::Host(firewall.printable(&host.name)));
        let destinations =
            destination.into_iter().chain(variable).chain(hosts).filter(|_| !is_free || self.is_unknown());
        let uses: Vec<Self> =
            destinations.map(|destination| Self { destination: Some(destination), ..self.clone() }).collect();
        if uses.is_empty() { vec![self] } else { uses }
    }

    pub fn is_unknown(&self) -> bool {
        self.spelt.is_none()
    }
}

/// The bytes that a placeholder replaced, as text. Nothing if they are not known.
pub(super) fn written(firewall: &Firewall, spot: &Spot) -> Result<Option<String>, Refusal> {
    let Some(bytes) = firewall.vault().get(spot.id).and_then(Secret::value) else { return Ok(None) };
    // UTF-16 that was read as UTF-8, where only ASCII comes through whole.
    let is_utf16 = bytes.len() > 1 && bytes.iter().enumerate().all(|(at, byte)| (*byte == 0) == (at % 2 == 1));
    let bytes: Vec<u8> = bytes.iter().copied().step_by(if is_utf16 { 2 } else { 1 }).collect();
    let text = String::from_utf8(bytes).ok().filter(|text| !text.contains(['\0', char::REPLACEMENT_CHARACTER]));
    text.map(Some).ok_or_else(|| Refusal::WrongEncoding(spot.placeholder.clone()))
}

/// Unescapes `written` as the place where it was found requires, and escapes it for `slot`.
pub(super) fn spell(firewall: &Firewall, spot: &Spot, written: &str, slot: &Slot) -> Result<Spelt, Refusal> {
    let slots = firewall.vault().get(spot.id).map_or(&[][..], |secret| &secret.slots);
    let spelt = if !written.contains(char::is_control) && slots.iter().any(|earlier| earlier.reads_like(slot)) {
        Slot::default().within(&spot.outer).spell(written)
    } else {
        let meaning = slots.first().unwrap_or(&Slot::unknown()).read(written);
        meaning.and_then(|meaning| slot.clone().within(&spot.outer).spell(&meaning))
    };
    spelt.ok_or_else(|| Refusal::NeedsEscaping(spot.placeholder.clone()))
}

/// How to write a value in a command or a tool's argument, where a piece of a secret is of no use. Nothing if the value
/// is not known.
pub(super) fn spell_whole(firewall: &Firewall, spot: &Spot, slot: &Slot) -> Result<Option<Spelt>, Refusal> {
    if is_cut(firewall, spot) {
        return Err(Refusal::Cut);
    }
    let Some(written) = written(firewall, spot)? else { return Ok(None) };
    let spelt = spell(firewall, spot, &written, slot)?;
    let stays_as_it_is = |expansion: &Slot| {
        slot.read(&spelt.text).is_none_or(|value| expansion.spell(&value).is_some_and(|spelt| spelt.text == value))
    };
    match spot.route.expansions.iter().all(stays_as_it_is) {
        true => Ok(Some(spelt)),
        false => Err(Refusal::ChangedByExpansion(spot.placeholder.clone())),
    }
}

/// Whether the placeholder stands for a piece of a secret.
pub(super) fn is_cut(firewall: &Firewall, spot: &Spot) -> bool {
    firewall.vault().get(spot.id).and_then(|secret| secret.reason.as_ref()).is_some_and(|reason| reason.is_cut)
}

/// Refuses a placeholder that goes to several places which need it written differently.
pub(super) fn check_agreement(uses: &[Use]) -> Result<(), Refusal> {
    let mut spellings = HashMap::default();
    let differs =
        |it: &&Use| *spellings.entry((it.spot.field, it.spot.span.start)).or_insert(it.spelt.clone()) != it.spelt;
    uses.iter().find(differs).map_or(Ok(()), |it| Err(Refusal::NeedsEscaping(it.spot.placeholder.clone())))
}

/// Leaves as text each placeholder that has a use among the `kept`, wherever else it would go.
pub(super) fn keep_placeholders(settled: &mut Vec<Use>, kept: &[Use]) {
    let place = |it: &Use| (it.spot.field, it.spot.span.start);
    let kept: HashSet<_> = kept.iter().map(place).collect();
    settled.retain(|it| !kept.contains(&place(it)));
}

/// The edits that put the values in, each of which is noted as used.
pub(super) fn carry_out(firewall: &mut Firewall, plan: &Plan, uses: Vec<Use>) -> Vec<Edit> {
    let mut counted = HashSet::default();
    let mut by_field: BTreeMap<usize, BTreeMap<usize, (usize, String)>> = BTreeMap::new();
    for Use { spot, spelt, file, .. } in uses {
        let Some(Spelt { text, replaces_quotes }) = spelt else { continue };
        let root = firewall.vault().root(spot.id);
        if counted.insert(root) {
            firewall.count_use(root);
        }
        if let Some(file) = file {
            firewall.note_placed(spot.id, file);
        }
        let quotes = usize::from(replaces_quotes);
        by_field
            .entry(spot.field)
            .or_default()
            .entry(spot.span.start - quotes)
            .or_insert((spot.span.end + quotes, text));
    }
    let edit = |(field, replacements): (usize, BTreeMap<usize, (usize, String)>)| {
        let field = &plan.fields[field];
        let restored = spliced(field.text, replacements.into_iter().map(|(start, (end, text))| (start..end, text)));
        Edit { path: field.path.clone(), action: Action::set_string(&restored) }
    };
    by_field.into_iter().map(edit).collect()
}
