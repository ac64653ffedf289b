//! Where a request has its system prompt.

use context_gateway_json_edit::{Action, Edit, Fields, Step};

use super::raw::{at, with};
use super::wire::{Api, appended};

/// The edit that adds a paragraph to the system prompt. There is none if the host has left that out as seen before.
pub(crate) fn add_instructions(api: Api, request: &Fields, paragraph: &str) -> Option<Edit> {
    let extended =
        |holder: &str, key| Some(with(holder, &[(&[key], Some(&appended(at(holder, &[key])?, paragraph, api)))]));
    let in_first = |list: &str| {
        let first = *request.list(list).first()?;
        Fields::parse(first)?.text("role").filter(|role| role == "system" || role == "developer")?;
        Some((vec![list.into(), Step::Index(0)], extended(first, "content")?))
    };
    let in_text = |key: &str| (vec![key.into()], appended(request.json(key).unwrap_or("\"\""), paragraph, api));
    let (path, value) = match api {
        Api::Chat => in_first("messages")?,
        Api::Responses => in_text("instructions"),
        Api::Messages => match request.list("system").as_slice() {
            [] => in_text("system"),
            [before @ .., last] => (vec!["system".into(), Step::Index(before.len() as u32)], extended(last, "text")?),
        },
        Api::Gemini => (vec!["systemInstruction".into()], extended(request.json("systemInstruction")?, "parts")?),
    };
    Some(Edit { path, action: Action::Set(value) })
}
