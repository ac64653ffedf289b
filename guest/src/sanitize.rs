//! Removes the request fields that OpenAI's Responses and Codex endpoints reject.

use context_gateway_json_edit::{Action, Edit, Step};
use memchr::memmem;

use crate::json::{self, InputError, Node};

const RETENTION: &str = "prompt_cache_retention";
const FIRST_GPT_WITHOUT_RETENTION: (u32, u32) = (5, 6);

/// The model that the user selected.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub struct Model {
    pub provider: String,
    pub id: String,
}

/// The removals for one request.
pub fn sanitize(payload: &str, selected: Option<&Model>) -> Result<Vec<Edit>, InputError> {
    // Most requests are for other providers, and are spared a second parse.
    let may_name_openai = || memmem::find(payload.as_bytes(), b"\"openai").is_some();
    if !selected.map_or_else(may_name_openai, |model| is_openai(&model.provider)) {
        return Ok(Vec::new());
    }
    json::read(payload, |payload| {
        let selected = selected.map(|model| (model.provider.as_str(), model.id.as_str()));
        match selected.or_else(|| payload.text("model").split_once('/')) {
            Some((provider, id)) if is_openai(provider) => removals(payload, provider, id),
            _ => Vec::new(),
        }
    })
}

fn is_openai(provider: &str) -> bool {
    matches!(provider, "openai" | "openai-codex")
}

fn removals(payload: Node, provider: &str, model_id: &str) -> Vec<Edit> {
    let list = if payload.get("input").is_array() { "input" } else { "messages" };
    let has_stray_content = |item: Node| {
        item.get("type").as_str().is_some_and(|kind| kind != "message") && item.member("content").is_some()
    };
    let mut edits: Vec<Edit> = (0..)
        .zip(payload.get(list).elements())
        .filter(|(_, item)| has_stray_content(*item))
        .map(|(index, _)| Edit {
            path: vec![list.into(), Step::Index(index), "content".into()],
            action: Action::Remove,
        })
        .collect();

    let rejects_retention = provider == "openai-codex" || gpt_version(model_id) >= Some(FIRST_GPT_WITHOUT_RETENTION);
    if rejects_retention && payload.member(RETENTION).is_some() {
        edits.push(Edit::at([RETENTION], Action::Remove));
    }
    edits
}

fn gpt_version(model_id: &str) -> Option<(u32, u32)> {
    let version = model_id.strip_prefix("gpt-")?.split(|c: char| !c.is_ascii_digit() && c != '.').next()?;
    let mut numbers = version.split('.').map(str::parse);
    Some((numbers.next()?.ok()?, numbers.next().and_then(Result::ok).unwrap_or(0)))
}
