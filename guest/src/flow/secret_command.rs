//! `secret add | list | forget`: the user's own way into the store.

use super::context::Context;
use super::store;
use super::task::{Answer, Need};
use crate::config;
use crate::dialogue::{Reply, count, table};
use crate::firewall::escape_controls;
use crate::id::Id;
use crate::store::{DAY_SECONDS, Entry};

const USAGE: &str = "usage: context-gateway secret add NAME | list | forget NAME";
const MAX_NAME_BYTES: usize = 128;
const MAX_VALUE_BYTES: usize = 64 << 10;

/// The arguments are never quoted, because the user may have typed the secret itself.
pub(super) async fn run(context: &Context, words: &[&str]) -> Result<Reply, String> {
    if !context.session().store.has_key() {
        return Err("the store cannot be used with a temporary key. See `context-gateway doctor`".to_owned());
    }
    store::load(context, usize::MAX, &[]).await;
    let text = match words {
        ["add", name] => add(context, name).await?,
        [] | ["list"] => list(context).await,
        ["forget", wanted] => forget(context, wanted).await?,
        _ => return Err(USAGE.to_owned()),
    };
    Ok(text.into())
}

/// Gives the placeholder alone, so that a script can take it.
async fn add(context: &Context, name: &str) -> Result<String, String> {
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte));
    if !is_plain || name.len() > MAX_NAME_BYTES || context.session().firewall.printable(name) != name {
        return Err("give a name of letters, digits, `_`, `-` and `.`, and not the value: that is asked for".to_owned());
    }
    if !context.session().store.is_on() {
        return Err("the store is off, because the config sets firewall.keepDays to 0".to_owned());
    }
    let Answer::Bytes(typed) = context.host.request(Need::AskSecret(name.to_owned())).await else {
        return Err(
            "a value cannot be typed unseen here. Run `context-gateway secret add NAME` in a terminal".to_owned()
        );
    };
    let value = value_of(&typed)?;
    let secret = context.session().firewall.added_by_user(name, &value);
    let (id, placeholder) = (secret.id, secret.id.placeholder(&secret.kind));
    let earlier = store::entries(context, |_, entry| entry.secret.id == id);
    context.session().firewall.import(&secret);

    let saved = store::save(context, Entry::new(secret, true), None).await;
    saved.map_err(|reason| {
        escape_controls(&format!("{} cannot be written ({reason})", context.session().store.folder))
    })?;
    for (name, _) in earlier {
        // If this fails, the value is only stored twice.
        let _ = store::remove(context, &name).await;
    }
    Ok(placeholder)
}

/// What was typed or piped in, without the byte order mark and the blanks that editors, `echo` and pasting add.
fn value_of(typed: &[u8]) -> Result<String, String> {
    let value = config::decode(typed).trim().replace("\r\n", "\n");
    match value.as_str() {
        _ if typed.len() > MAX_VALUE_BYTES => Err(format!("the value is longer than {} KiB", MAX_VALUE_BYTES >> 10)),
        "" => Err("the value is empty".to_owned()),
        text if text.contains(['\0', char::REPLACEMENT_CHARACTER]) => {
            Err("the value is not text in UTF-8. Add it in base64".to_owned())
        }
        _ => Ok(value),
    }
}

async fn list(context: &Context) -> String {
    let now = context.host.now().await.unwrap_or_default();
    let session = context.session();
    let row = |entry: &Entry| {
        let secret = &entry.secret;
        let days_left = session.store.expiry(entry).saturating_sub(now).div_ceil(DAY_SECONDS);
        let about = session.firewall.describe(secret.id);
        vec![
            about.as_ref().map_or_else(String::new, |about| about.label().to_owned()),
            about.as_ref().map_or_else(String::new, crate::dialogue::short_source),
            secret.id.placeholder(&escape_controls(&secret.kind)),
            days_left.to_string(),
        ]
    };
    let mut rows: Vec<Vec<String>> = session.store.entries.values().map(row).collect();
    rows.sort();
    rows.dedup_by(|next, earlier| next[2] == earlier[2]);
    let mut lines = vec![if rows.is_empty() {
        "The store holds no secret.".to_owned()
    } else {
        rows.insert(0, ["Name", "Source", "Placeholder", "Days left"].map(String::from).to_vec());
        table(&rows, 3)
    }];
    let damaged =
        |name| escape_controls(&format!("Damaged, or sealed under another key: {}/{name}", session.store.folder));
    lines.extend(session.store.damaged.iter().map(damaged));
    lines.join("\n")
}

async fn forget(context: &Context, wanted: &str) -> Result<String, String> {
    let is_meant = |entry: &Entry| {
        Id::named_by(wanted) == Some(entry.secret.id)
            || entry.secret.name.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(wanted))
    };
    let meant = store::entries(context, |_, entry| is_meant(entry));
    if meant.is_empty() {
        return Err(
            "the store holds no such secret. `context-gateway secret list` gives the names and placeholders".to_owned()
        );
    }
    for (name, _) in &meant {
        store::remove(context, name)
            .await
            .map_err(|reason| escape_controls(&format!("its file cannot be deleted ({reason})")))?;
    }
    let ids: foldhash::HashSet<Id> = meant.iter().map(|(_, entry)| entry.secret.id).collect();
    Ok(format!("Context Gateway forgot {}.", count(ids.len(), "secret")))
}
