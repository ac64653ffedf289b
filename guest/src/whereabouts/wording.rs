//! What the user and the model are told of a secret that is where it should not be, or no longer where it was.

use super::Leak;
use crate::firewall::{Firewall, SecretOnDisk, escape_controls};
use crate::id::Id;
use crate::remarks::REFUSED;
use crate::restore::{Choice, Question};

const MAX_PLACES: usize = 6;
const MAX_SECRETS: usize = 6;
const MAX_COMMAND_LINES: usize = 12;
const MAX_LINE_CHARACTERS: usize = 300;

const OUT_OF_FILE: &str = "Delete the file, add it to .gitignore, or replace the value with a reference to an \
    environment variable. If the file is staged, unstage it with `git restore --staged FILE`.";
const OUT_OF_COMMIT: &str = "Do not push. A later commit that removes it is not enough: undo the commit with `git reset \
    HASH~1`, which keeps its changes (a first commit with `git update-ref -d HEAD && git rm -r --cached .`), take the \
    value out or have git ignore the file, and commit again.";

/// Asks about a commit or a push.
pub(crate) fn question(firewall: &Firewall, leaks: &[Leak], command: &str) -> Question {
    let is_push = leaks.iter().any(|leak| leak.commit.is_some());
    let verb = |leak: &Leak| if leak.commit.is_some() { "pushed" } else { "committed" };
    let about = |id| {
        let Some(secret) = firewall.describe(id) else { return String::new() };
        secret.source.as_ref().map_or_else(|| secret.label().to_owned(), |it| format!("{} (from {it})", secret.label()))
    };
    let sentence = |names: &str, leak: &Leak| format!("{names} would be {} in {}.", verb(leak), place(firewall, leak));
    let findings = by_place(leaks, about, sentence).join("\n");

    let shorten = |line: &str| firewall.printable(line).chars().take(MAX_LINE_CHARACTERS).collect::<String>();
    let mut lines: Vec<String> = command.trim().lines().take(MAX_COMMAND_LINES).map(shorten).collect();
    lines.extend(command.trim().lines().nth(MAX_COMMAND_LINES).map(|_| "…".to_owned()));
    Question::new(
        if is_push { "Push a secret?" } else { "Commit a secret?" },
        format!("{findings}\n\nThe command:\n  {}", lines.join("\n  ")),
        [Choice::No, Choice::Once, Choice::Session, Choice::Always],
    )
}

/// For the model, when the user did not agree to a commit or a push.
pub(crate) fn refusal(firewall: &Firewall, leaks: &[Leak]) -> String {
    format!(
        "{REFUSED} git would publish a real secret, and the user has not agreed. {} {} Do that in a call of its own, then \
         try again.",
        sightings(firewall, leaks),
        remedies(leaks)
    )
}

/// For the model, when one line would write a file, commit it and push it.
pub(crate) fn unchecked_push() -> String {
    format!(
        "{REFUSED} it would push a commit that cannot be checked for secrets beforehand. Run the same line without the \
         push. Once that has ended, push in a call of its own."
    )
}

/// For the model, when the shell would put a secret into a message for people.
pub(crate) fn variable_in_message(name: &str) -> String {
    format!(
        "{REFUSED} the shell would put the real value of ${0} into a message that others will read. Write {0} without the $.",
        escape_controls(name)
    )
}

/// For the user, when nobody answered.
pub(crate) fn unanswered(firewall: &Firewall, leaks: &[Leak]) -> String {
    format!("Context Gateway refused a commit or a push, since nobody answered. {}", sightings(firewall, leaks))
}

/// For the user and the model, after a call.
pub(crate) fn leaked(firewall: &Firewall, leaks: &[Leak], has_pushed: bool) -> String {
    let sightings = sightings(firewall, leaks);
    if has_pushed && leaks.iter().any(|leak| leak.commit.is_some()) {
        return format!(
            "Context Gateway: a real secret was committed. {sightings} If the push went through, the user must rotate it."
        );
    }
    format!("Context Gateway: git would publish a real secret. {sightings} {}", remedies(leaks))
}

/// The same for secrets that have gone from their last file. `keep_days` is absent if they could not be stored.
pub(crate) fn departed(firewall: &Firewall, holdings: &[SecretOnDisk], keep_days: Option<u32>) -> String {
    let line = |SecretOnDisk { id, lines, file }: &SecretOnDisk| {
        let placeholders = lines.iter().filter_map(|line| Some(firewall.describe(*line)?.placeholder));
        let label = firewall.describe(*id).map(|secret| secret.label().to_owned()).unwrap_or_default();
        let file = escape_controls(&firewall.workplace.shown(file));
        format!("\n- {label}, from {file}: {}", placeholders.collect::<Vec<_>>().join(" "))
    };
    let span = keep_days.map_or("until the agent exits".to_owned(), |days| format!("for {days} days"));
    format!(
        "Context Gateway: these values have gone from the last file known to hold them. If that was not meant, write \
         each placeholder back in its place, one to a line where there are several. That works {span}.{}",
        holdings.iter().map(line).collect::<String>()
    )
}

fn remedies(leaks: &[Leak]) -> String {
    let ways = [(false, OUT_OF_FILE), (true, OUT_OF_COMMIT)].into_iter();
    let applies = |(is_committed, _): &(bool, &str)| leaks.iter().any(|leak| leak.commit.is_some() == *is_committed);
    ways.filter(applies).map(|(_, way)| way).collect::<Vec<_>>().join(" ")
}

fn sightings(firewall: &Firewall, leaks: &[Leak]) -> String {
    let about = |id| firewall.describe(id).map(|it| format!("{} {}", it.label(), it.placeholder)).unwrap_or_default();
    by_place(leaks, about, |names, leak| format!("In {}: {names}.", place(firewall, leak))).join(" ")
}

fn place(firewall: &Firewall, Leak { file, commit, .. }: &Leak) -> String {
    let file =
        file.as_ref().map_or("the message".to_owned(), |file| firewall.printable(&firewall.workplace.shown(file)));
    commit.as_ref().map_or(file.clone(), |commit| format!("{file} of commit {}", escape_controls(commit)))
}

/// A sentence for each place, with the secrets in it.
fn by_place(leaks: &[Leak], about: impl Fn(Id) -> String, sentence: impl Fn(&str, &Leak) -> String) -> Vec<String> {
    let places: Vec<&[Leak]> = leaks.chunk_by(|a, b| (&a.file, &a.commit) == (&b.file, &b.commit)).collect();
    let describe = |leaks: &&[Leak]| {
        let mut names: Vec<String> = leaks.iter().take(MAX_SECRETS).map(|leak| about(leak.id)).collect();
        names.extend((leaks.len() > MAX_SECRETS).then(|| format!("and {} more", leaks.len() - MAX_SECRETS)));
        sentence(&names.join(", "), &leaks[0])
    };
    let rest = (places.len() > MAX_PLACES).then(|| format!("There are {} more places.", places.len() - MAX_PLACES));
    places.iter().take(MAX_PLACES).map(describe).chain(rest).collect()
}
