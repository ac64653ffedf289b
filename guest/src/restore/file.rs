//! The placeholders of a change to one file, and whether that change would lose a secret.

use std::ops::Range;
use std::rc::Rc;

use foldhash::HashSet;

use super::change::{Change, Draft, Hunk, Spot};
use super::destination::Destination;
use super::files::{Files, Location, TargetFile};
use super::refusal::Refusal;
use super::uses::{self, Use};
use super::{mangled, message, privacy};
use crate::firewall::{FileContents, FileCredential, Firewall};
use crate::id::{Id, masked, references};
use crate::spelling::{Format, Slot, Spelt, line_around};
use crate::words::spliced;
use crate::workplace::Workplace;

/// How many of a value's places in a file are compared with a new one.
const MAX_COMPARED: usize = 16;
/// A shorter value can lie in a longer one by chance.
const MIN_PIECE_BYTES: usize = 6;

/// The file that a change is aimed at.
struct Target<'a> {
    firewall: &'a Firewall,
    change: &'a Change,
    file: FileContents,
    /// Where the text ends up, as the call spells it and with links resolved.
    paths: [Rc<str>; 2],
    location: Option<&'a Location>,
    format: Format,
}

pub(super) fn uses(firewall: &mut Firewall, change: &Change, files: &Files) -> Result<Vec<Use>, Refusal> {
    let bytes: &[u8] =
        if let Some(TargetFile::Contents(bytes)) = files.contents.get(&change.path) { bytes } else { &[] };
    let drafts = change.hunks.iter().flat_map(|hunk| [&hunk.old, &hunk.new]);
    let texts = drafts
        .map(|draft| draft.text.as_str())
        .chain(change.indirect.iter().map(|(spot, _)| spot.placeholder.as_str()));
    let wanted: Vec<(Id, &str)> = texts.flat_map(references).map(|found| (found.id, found.kind)).collect();
    let resolved = |path: &String, workplace: &Workplace| {
        files.locations.get(path).map_or_else(|| workplace.absolute(path), |location| location.path.clone())
    };
    let file = firewall.file_contents(&resolved(&change.path, &firewall.workplace), bytes, &wanted);

    let end = change.moves_to.as_ref().unwrap_or(&change.path);
    let paths = [firewall.workplace.absolute(end).into(), resolved(end, &firewall.workplace).into()];
    Target {
        firewall,
        change,
        file,
        paths,
        location: files.locations.get(end),
        format: change.format.unwrap_or_else(|| Format::of_file(end)),
    }
    .uses()
}

impl Target<'_> {
    fn uses(&self) -> Result<Vec<Use>, Refusal> {
        let is_raw_view = |hunk: &Hunk| {
            [&hunk.old, &hunk.new].iter().any(|draft| draft.text.contains(['\0', char::REPLACEMENT_CHARACTER]))
        };
        if self.file.is_utf16 && self.change.hunks.iter().any(is_raw_view) {
            return Err(Refusal::Utf16File);
        }
        let mut outcome = if self.change.overwrites { String::new() } else { self.file.text.replace("\r\n", "\n") };
        let (mut uses, mut inserted) = (Vec::new(), Vec::new());
        for hunk in &self.change.hunks {
            let sought = self.sought(&hunk.old, &outcome, &mut uses)?.replace("\r\n", "\n");
            let start = if sought.is_empty() { Some(outcome.len()) } else { outcome.find(&sought) };
            // The tool may still match it loosely, and then only the new text tells its own syntax.
            let replaced = start.map(|start| start..start + sought.len());
            let around = replaced
                .clone()
                .filter(|_| self.change.format.is_none())
                .map_or(("", ""), |span| (&outcome[..span.start], &outcome[span.end..]));
            let text = self.inserted(hunk, around, &mut inserted)?;
            outcome.replace_range(replaced.unwrap_or(outcome.len()..outcome.len()), &text);
        }
        let lost = self.lost(&outcome, &inserted);
        self.check_stand_ins(&inserted, &lost)?;
        self.check_losses(&outcome, uses.iter().chain(&inserted), &lost)?;
        uses.extend(inserted.into_iter().map(|it| Use { displaces_secret: !lost.is_empty(), ..it }));
        for (spot, slot) in &self.change.indirect {
            let it = Use::new(spot, uses::spell_whole(self.firewall, spot, slot)?, ("", ""));
            uses.extend(self.in_file(it, uses::written(self.firewall, spot)?.as_deref()));
        }
        Ok(uses)
    }

    /// The text that a hunk looks for, which must have each value exactly as the file has.
    fn sought(&self, old: &Draft, current: &str, uses: &mut Vec<Use>) -> Result<String, Refusal> {
        let mut values = Vec::new();
        for (spot, span) in old.places() {
            let written = uses::written(self.firewall, spot)?;
            if self.is_literal(&old.text, &span, spot, written.as_deref()) {
                continue;
            }
            let written = written.filter(|written| current.contains(written) || self.file.text.contains(written));
            let written = written.ok_or_else(|| Refusal::Changed(spot.placeholder.clone()))?;
            uses.push(Use::new(spot, Some(Spelt { text: written.clone(), replaces_quotes: false }), ("", "")));
            values.push((span, written));
        }
        Ok(spliced(&old.text, values))
    }

    /// The text that a hunk puts between the two stretches `around` it.
    fn inserted(&self, hunk: &Hunk, around: (&str, &str), uses: &mut Vec<Use>) -> Result<String, Refusal> {
        let (new, mut values) = (&hunk.new, Vec::new());
        let whole = format!("{}{}{}", around.0, masked(&new.text), around.1);
        let called = if new.spots.is_empty() { Vec::new() } else { privacy::hosts_of_script(&self.paths[1], &whole) };
        for (spot, span) in new.places() {
            let written = uses::written(self.firewall, spot)?;
            if self.is_literal(&new.text, &span, spot, written.as_deref()) || self.is_message(spot, written.as_deref())
            {
                continue;
            }
            let slot =
                Slot::between(self.format, &whole[..around.0.len() + span.start], &whole[around.0.len() + span.end..]);
            // A patch's lines of context are both sought and kept.
            let is_context = hunk.old.spots.iter().any(|old| (old.field, &old.span) == (spot.field, &spot.span));
            let spelt =
                written.as_deref().map(|written| match is_context || self.has_with_same_escaping(written, &slot) {
                    true if spot.outer.is_empty() => Ok(Spelt { text: written.to_owned(), replaces_quotes: false }),
                    _ => uses::spell(self.firewall, spot, written, &slot),
                });
            let spelt = spelt.transpose()?;
            let quotes = usize::from(spelt.as_ref().is_some_and(|spelt| spelt.replaces_quotes));
            if span.start < quotes || span.end + quotes > new.text.len() {
                return Err(Refusal::NeedsEscaping(spot.placeholder.clone()));
            }
            // A shell takes its own escapes off again.
            let in_file =
                spelt.as_ref().map(|spelt| Slot::default().within(&spot.outer).read(&spelt.text).unwrap_or_default());
            values.extend(in_file.map(|text| (span.start - quotes..span.end + quotes, text)));

            let published = privacy::published_name(&whole[..around.0.len() + span.start]);
            let is_already_there = |lead: &str| {
                written.as_ref().is_some_and(|written| self.file.text.contains(&format!("{lead}{written}")))
            };
            let mut it = Use::new(spot, spelt, (&new.text[..span.start], &new.text[span.end..]));
            it.spot.route.published_name =
                published.filter(|(_, lead)| !is_already_there(lead)).map(|(name, _)| name.to_owned());
            if !written.as_deref().is_some_and(|written| self.file.has(spot.id, written)) && !called.is_empty() {
                it.spot.route.hosts = called.iter().chain(&*spot.route.hosts).cloned().collect();
            }
            uses.extend(self.in_file(it, written.as_deref()));
        }
        Ok(spliced(&new.text, values))
    }

    /// The uses that come of putting a value into this file.
    fn in_file(&self, it: Use, written: Option<&str>) -> Vec<Use> {
        let belongs = written.is_some_and(|written| self.belongs(it.spot.id, written));
        let destination = (!belongs).then(|| Destination::File(self.firewall.workplace.shown(&self.paths[1])));
        Use { file: Some(Rc::clone(&self.paths[1])), ..it }.per_destination(self.firewall, destination)
    }

    /// A placeholder stays as text in the draft of a message, unless the file holds its value already.
    fn is_message(&self, spot: &Spot, written: Option<&str>) -> bool {
        message::is_draft(&self.paths[1])
            && self.file.credentials.is_empty()
            && !written.is_some_and(|written| self.file.has(spot.id, written))
    }

    /// A file may hold both a placeholder and its value. Then a line that it already has, to the letter, stays so.
    fn is_literal(&self, text: &str, span: &Range<usize>, spot: &Spot, written: Option<&str>) -> bool {
        let (before, after) = line_around(&text[..span.start], &text[span.end..]);
        self.file.text.contains(&spot.placeholder)
            && (!written.is_some_and(|written| self.file.has(spot.id, written))
                || self.file.text.contains(&text[span.start - before.len()..span.end + after.len()]))
    }

    /// Whether the file already has these bytes in a place with the same escaping as `slot`.
    fn has_with_same_escaping(&self, written: &str, slot: &Slot) -> bool {
        let text = &self.file.text;
        let mut places = text.match_indices(written).take(MAX_COMPARED);
        places.any(|(at, _)| {
            Slot::between(Format::of_file(&self.change.path), &text[..at], &text[at + written.len()..]).reads_like(slot)
        })
    }

    fn belongs(&self, id: Id, written: &str) -> bool {
        let vault = self.firewall.vault();
        let files = [id, vault.root(id)].into_iter().filter_map(|id| vault.get(id)).flat_map(|secret| &secret.files);
        let is_private = self.location.is_some_and(|location| privacy::is_private(location, &self.firewall.workplace));
        // A link that was a file before may lead anywhere now.
        let was_in_file = files
            .into_iter()
            .any(|file| *file == self.paths[1] || (*file == self.paths[0] && !self.file.text.is_empty()));
        (self.change.moves_to.is_none() && self.file.has(id, written)) || was_in_file || is_private
    }

    /// The credentials of which the file would not keep every line.
    fn lost(&self, outcome: &str, inserted: &[Use]) -> Vec<&FileCredential> {
        let restored: HashSet<Id> = inserted.iter().map(|it| it.spot.id).collect();
        let restored_texts: HashSet<String> =
            inserted.iter().filter_map(|it| uses::written(self.firewall, &it.spot).ok()?).collect();
        let stays = |(id, text): &(Id, String)| {
            restored.contains(id) || restored_texts.contains(text) || outcome.contains(text)
        };
        self.file.credentials.iter().filter(|held| !held.parts.iter().all(stays)).collect()
    }

    /// Refuses a placeholder that is unknown or mangled, a note about withheld text, and the agent's own mask, where
    /// a value should stand.
    fn check_stand_ins(&self, inserted: &[Use], lost: &[&FileCredential]) -> Result<(), Refusal> {
        if let Some(unknown) = inserted.iter().find(|it| it.is_unknown() && !lost.is_empty()) {
            return Err(Refusal::Unknown(unknown.spot.placeholder.clone()));
        }
        let mask = self.firewall.workplace.mask().filter(|_| !lost.is_empty());
        for Hunk { new, .. } in &self.change.hunks {
            let is_harmful = |altered: &mangled::Altered| {
                let names_secret = || self.firewall.vault().iter().any(|(_, secret)| secret.kind == altered.kind);
                let is_meant_as_value = self.format != Format::Prose && (altered.has_id || names_secret());
                !self.file.text.contains(altered.text) && (!lost.is_empty() || is_meant_as_value)
            };
            if let Some(altered) = mangled::altered(&new.text).find(is_harmful) {
                return Err(Refusal::Altered(altered.text.to_owned()));
            }
            if mangled::withheld_note(&new.text).is_some_and(|note| !self.file.text.contains(note)) {
                return Err(Refusal::Withheld);
            }
            if let Some(mask) = mask.filter(|mask| new.text.contains(mask)) {
                return Err(Refusal::Masked(mask));
            }
        }
        Ok(())
    }

    /// A secret may be taken out of a file on purpose, but not because the model had a cut or an old view of it.
    fn check_losses<'u>(
        &self,
        outcome: &str,
        uses: impl Iterator<Item = &'u Use>,
        lost: &[&FileCredential],
    ) -> Result<(), Refusal> {
        let vault = self.firewall.vault();
        for it in uses {
            let Some((secret, written)) = vault.get(it.spot.id).zip(uses::written(self.firewall, &it.spot)?) else {
                continue;
            };
            let whole = secret.whole().and_then(|whole| str::from_utf8(vault.get(whole)?.value()?).ok());
            let is_stray_piece = uses::is_cut(self.firewall, &it.spot)
                && !self.file.text.contains(&written)
                && !whole.is_some_and(|whole| outcome.contains(whole));
            let mut lost_parts = lost.iter().flat_map(|held| &held.parts).map(|(_, text)| text);
            if is_stray_piece
                || lost_parts
                    .any(|part| written.len() >= MIN_PIECE_BYTES && *part != written && part.contains(&written))
            {
                return Err(Refusal::Cut);
            }
            let is_old = self.change.overwrites
                && !self.file.has(it.spot.id, &written)
                && secret.files.iter().any(|file| self.paths.contains(file));
            if is_old && lost.iter().any(|held| held.name.is_some() && held.name == secret.name) {
                return Err(Refusal::Changed(it.spot.placeholder.clone()));
            }
        }
        // The first line is the same in many keys.
        if lost.iter().any(|held| {
            held.parts.iter().skip(1).any(|(_, text)| text.len() >= MIN_PIECE_BYTES && outcome.contains(text))
        }) {
            return Err(Refusal::Cut);
        }
        match lost.iter().find(|held| self.change.overwrites && !held.was_shown) {
            Some(unseen) => Err(Refusal::Unseen(unseen.name.as_deref().map(|name| self.firewall.printable(name)))),
            None => Ok(()),
        }
    }
}

impl Draft {
    /// Each placeholder, with where it stands in the text.
    fn places(&self) -> impl Iterator<Item = (&Spot, Range<usize>)> {
        self.spots.iter().zip(references(&self.text).map(|found| found.span))
    }
}
