//! Calls and results as the four relayed APIs write them, in a form that can be changed and written back.

use context_gateway_agents::layout::Path;
use context_gateway_json_edit::{Fields, elements, quote, unquote};

use super::raw::{self, EACH, at, text_at, with};

/// An API whose replies can be reviewed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Api {
    Chat,
    Messages,
    Responses,
    Gemini,
}

/// Each API, by the end of a request's path.
const ROUTES: &[(&str, Api)] = &[
    ("/chat/completions", Api::Chat),
    ("/messages", Api::Messages),
    ("/responses", Api::Responses),
    (":generateContent", Api::Gemini),
    (":streamGenerateContent", Api::Gemini),
];
/// These take tools, and never answer with a call.
const ROUTES_WITHOUT_CALLS: &[&str] =
    &["/count_tokens", "/input_tokens", "/compact", ":countTokens", "/cachedContents"];
/// The members of a request that list its conversation.
pub(crate) const HISTORIES: &[&str] = &["messages", "input", "contents"];
/// The members of a message that list its calls or results. In the Responses API each is an item of its own.
pub(crate) const PART_LISTS: &[&str] = &["tool_calls", "content", "parts"];

impl Api {
    /// `route` is a request's path, with no query.
    pub fn of_route(route: &str) -> Option<Self> {
        ROUTES.iter().find(|(end, _)| route.trim_end_matches('/').ends_with(end)).map(|(_, api)| *api)
    }

    /// Where calls lie in a reply that is not streamed.
    pub fn calls_in_reply(self) -> Path {
        match self {
            Self::Chat => &["choices", EACH, "message", "tool_calls", EACH],
            Self::Messages => &["content", EACH],
            Self::Responses => &["output", EACH],
            Self::Gemini => &["candidates", EACH, "content", "parts", EACH],
        }
    }
}

/// Why the calls that a request could lead to would escape review, if they would.
pub(crate) fn unreviewable(route: &str, request: &Fields) -> Option<&'static str> {
    let has_tools = !request.list("tools").is_empty() || request.json("toolConfig").is_some();
    let is_known = Api::of_route(route).is_some() || ROUTES_WITHOUT_CALLS.iter().any(|end| route.ends_with(end));
    if request.json("functions").is_some() {
        Some("it declares `functions`. Declare them as `tools`")
    } else if has_tools && request.is_true("background") {
        Some("it asks for a reply in the background. Leave `background` out")
    } else {
        (has_tools && !is_known).then_some("its API is none of Chat Completions, Responses, Messages and Gemini")
    }
}

/// How a call holds its arguments.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Input {
    Object,
    /// JSON in a string.
    Encoded,
    /// One text, such as a patch.
    Text,
}

struct Form {
    api: Api,
    /// Its `type`, where that tells it from others.
    kind: Option<&'static str>,
    id: Path,
    tool: Path,
    arguments: Path,
    input: Input,
}

const fn form(api: Api, kind: Option<&'static str>, [id, tool, arguments]: [Path; 3], input: Input) -> Form {
    Form { api, kind, id, tool, arguments, input }
}

const FORMS: &[Form] = &[
    form(Api::Chat, None, [&["id"], &["function", "name"], &["function", "arguments"]], Input::Encoded),
    form(Api::Chat, None, [&["id"], &["custom", "name"], &["custom", "input"]], Input::Text),
    form(Api::Messages, Some("tool_use"), [&["id"], &["name"], &["input"]], Input::Object),
    form(Api::Responses, Some("function_call"), [&["call_id"], &["name"], &["arguments"]], Input::Encoded),
    form(Api::Responses, Some("custom_tool_call"), [&["call_id"], &["name"], &["input"]], Input::Text),
    form(
        Api::Gemini,
        None,
        [&["functionCall", "id"], &["functionCall", "name"], &["functionCall", "args"]],
        Input::Object,
    ),
];

/// What a call says, in any API.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Call {
    /// Empty where the API pairs calls and results by their order.
    pub id: String,
    pub tool: String,
    /// JSON, unless the model was cut short or made a mistake.
    pub input: String,
    /// The input is a string, for a tool that takes plain text.
    pub is_text: bool,
}

/// A call, with all else that its provider wrote beside it, such as a signature.
#[derive(Clone)]
pub(crate) struct CallPart {
    form: &'static Form,
    pub json: String,
}

impl CallPart {
    pub fn read(json: &str) -> Option<Self> {
        let fields = Fields::parse(json)?;
        let fits = |form: &&Form| {
            let tool = fields.json(form.tool[0]).and_then(|member| at(member, &form.tool[1..]));
            form.kind.is_none_or(|kind| fields.is("type", kind)) && tool.is_some()
        };
        FORMS.iter().find(fits).map(|form| Self { form, json: json.to_owned() })
    }

    pub fn id(&self) -> String {
        text_at(&self.json, self.form.id)
    }

    /// Where its arguments lie.
    pub fn arguments(&self) -> Path {
        self.form.arguments
    }

    pub fn call(&self) -> Call {
        let Form { tool, arguments, input, .. } = *self.form;
        let written = at(&self.json, arguments).unwrap_or("{}");
        let decoded = if input == Input::Encoded { unquote(written) } else { None };
        let (id, tool) = (self.id(), text_at(&self.json, tool));
        Call { id, tool, input: decoded.unwrap_or_else(|| written.to_owned()), is_text: input == Input::Text }
    }

    /// The same part, with the id, tool and arguments of `call`.
    pub fn with_call(&self, call: &Call) -> Self {
        let Self { form, json } = self.in_form(call.is_text);
        let input = if form.input == Input::Encoded { quote(&call.input) } else { call.input.clone() };
        let (id, tool) = (Some(quote(&call.id)).filter(|_| !call.id.is_empty()), quote(&call.tool));
        let changes = [(form.id, id.as_deref()), (form.tool, Some(&tool)), (form.arguments, Some(&input))];
        Self { form, json: with(&json, &changes) }
    }

    /// The same part, with this JSON where its arguments lie.
    pub fn with_arguments(&self, json: &str) -> Self {
        Self { form: self.form, json: with(&self.json, &[(self.form.arguments, Some(json))]) }
    }

    fn in_form(&self, is_text: bool) -> Self {
        let is_wanted = |form: &&Form| form.api == self.form.api && (form.input == Input::Text) == is_text;
        let Some(form) = FORMS.iter().find(is_wanted).filter(|form| form.input != self.form.input) else {
            return self.clone();
        };
        let (old, new) = (&self.form.arguments[..1], &form.arguments[..1]);
        let kind = quote(form.kind.unwrap_or(new[0]));
        Self { form, json: with(&self.json, &[(&["type"], Some(&kind)), (old, None), (new, Some("{}"))]) }
    }
}

/// Where a result names its call, and where its output lies.
const RESULTS: &[(Api, Path, Path)] = &[
    (Api::Chat, &["tool_call_id"], &["content"]),
    (Api::Messages, &["tool_use_id"], &["content"]),
    (Api::Responses, &["call_id"], &["output"]),
    (Api::Gemini, &["functionResponse", "id"], &["functionResponse", "response"]),
];

/// What a tool returned.
pub(crate) struct ResultPart {
    api: Api,
    id: Path,
    output: Path,
    pub json: String,
}

impl ResultPart {
    pub fn read(json: &str) -> Option<Self> {
        let fields = Fields::parse(json)?;
        let is_output = fields.text("type").is_some_and(|kind| kind.ends_with("_output"));
        let fits =
            |(api, id, _): &&(Api, Path, Path)| fields.json(id[0]).is_some() && (*api != Api::Responses || is_output);
        let &(api, id, output) = RESULTS.iter().find(fits)?;
        at(json, &id[..id.len() - 1]).and_then(Fields::parse)?;
        Some(Self { api, id, output, json: json.to_owned() })
    }

    pub fn call_id(&self) -> String {
        text_at(&self.json, self.id)
    }

    /// Its tool, where the API repeats that.
    pub fn tool(&self) -> String {
        text_at(&self.json, self.tool_path())
    }

    /// Its output, as JSON.
    pub fn output(&self) -> &str {
        at(&self.json, self.output).unwrap_or("\"\"")
    }

    /// Makes it the result of `call`.
    pub fn answer(&mut self, call: &Call) {
        let (id, tool) = (Some(quote(&call.id)).filter(|_| !call.id.is_empty()), quote(&call.tool));
        let mut changes = vec![(self.id, id.as_deref())];
        changes.extend(at(&self.json, self.tool_path()).map(|_| (self.tool_path(), Some(tool.as_str()))));
        if self.api == Api::Responses {
            let kind = if call.is_text { "\"custom_tool_call_output\"" } else { "\"function_call_output\"" };
            changes.push((&["type"], Some(kind)));
        }
        self.json = with(&self.json, &changes);
    }

    /// Makes it a failure, with this text alone.
    pub fn fail(&mut self, reason: &str) {
        let output = if self.api == Api::Gemini { format!(r#"{{"error":{}}}"#, quote(reason)) } else { quote(reason) };
        let is_error = Some("true").filter(|_| self.api == Api::Messages);
        self.json = with(&self.json, &[(self.output, Some(&output)), (&["is_error"], is_error)]);
    }

    /// Adds a note to its output.
    pub fn annotate(&mut self, note: &str) {
        let output = match self.api {
            Api::Gemini if self.output().starts_with('{') => {
                // The tool's response may have a `note` of its own.
                let note = appended(at(self.output(), &["note"]).unwrap_or("\"\""), note, self.api);
                with(self.output(), &[(&["note"], Some(&note))])
            }
            api => appended(self.output(), note, api),
        };
        self.json = with(&self.json, &[(self.output, Some(&output))]);
    }

    fn tool_path(&self) -> Path {
        if self.api == Api::Gemini { &["functionResponse", "name"] } else { &["name"] }
    }
}

/// `content` with a paragraph added. It is a string, a list of parts, or a single part.
pub(crate) fn appended(content: &str, paragraph: &str, api: Api) -> String {
    if let Some(text) = unquote(content) {
        return quote(format!("{text}\n\n{paragraph}").trim_start_matches('\n'));
    }
    let kind = match api {
        Api::Gemini => "",
        Api::Responses => r#""type":"input_text","#,
        Api::Chat | Api::Messages => r#""type":"text","#,
    };
    let part = format!(r#"{{{kind}"text":{}}}"#, quote(paragraph));
    raw::array(elements(content).unwrap_or_else(|| vec![content]).into_iter().chain([part.as_str()]))
}
