//! What one line of a session says, in the same terms for every agent.

use std::borrow::Cow;

use context_gateway_json_edit::{Node, unquote};

const TARGET_KEYS: [&str; 7] = ["pattern", "query", "url", "path", "file_path", "filePath", "description"];

/// One entry. Entries of an unknown type or shape simply have nothing to report.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Entry {
    /// Who or what it comes from.
    pub kind: EntryKind,
    /// When it was written, in ISO 8601.
    pub timestamp: Option<String>,
    /// Its id, where entries form a tree. One that has none follows the entry before it.
    pub id: Option<String>,
    /// The id of the entry that it follows.
    pub parent_id: Option<String>,
    /// For a compaction, the first entry that stays in the context.
    pub first_kept: Option<Link>,
    /// It completes one answer of the model.
    pub ends_turn: bool,
    /// What it holds is also stored in another entry, and counted there.
    pub is_copy: bool,
    /// Its prose: text parts, a summary, or a `!` command.
    pub text: String,
    /// The calls that it asks for.
    pub calls: Vec<Call>,
    /// The results that it holds.
    pub outputs: Vec<Output>,
    /// A file outside the agent's folder that holds the whole of a long output.
    pub overflow_path: Option<String>,
    /// The bytes that the model is given. The log alone holds the rest.
    pub visible: Visible,
    /// How many images are among them.
    pub images: u64,
    /// What a provider counted for the request that it answers.
    pub usage: Option<Usage>,
    /// A fork has copied it from another session, where it is counted. It is still in this one's context.
    pub is_inherited: bool,
}

/// The tokens of one request, as its provider counted them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Usage {
    /// The same wherever this request is recorded, in whichever session. Empty if nothing identifies it.
    pub request: String,
    /// Those that were neither written to the cache nor read from it.
    pub input: u64,
    /// Those that were written to the cache.
    pub cache_write: u64,
    /// Those that were read from the cache.
    pub cache_read: u64,
    /// The reply, with its reasoning.
    pub output: u64,
    /// It is a subagent's, whose context this session does not hold.
    pub is_foreign: bool,
}

/// The count that a member holds, or else 0.
pub(crate) fn count(object: Node, key: &str) -> u64 {
    object.get(key).as_number().map_or(0, |count| u64::from(count as u32))
}

/// Who or what an entry comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub enum EntryKind {
    /// The system prompt, the tools' descriptions, and what the agent adds of its own accord.
    System,
    /// A prompt.
    User,
    /// A reply, with its reasoning and tool calls.
    Assistant,
    /// What a tool returned.
    ToolResult,
    /// A command that the user ran with `!`.
    BashExecution,
    /// A message from an extension.
    Custom,
    /// A compaction or branch summary.
    Summary,
    /// Anything else, such as the header or a change of model.
    #[default]
    Other,
}

/// The bytes of an entry that the model is given.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Visible {
    /// Text, as UTF-8.
    pub text: u64,
    /// Reasoning, without its signature.
    pub reasoning: u64,
    /// Tool-call arguments, as JSON.
    pub arguments: u64,
    /// Images, decoded.
    pub images: u64,
}

impl Visible {
    /// All of them.
    pub fn total(self) -> u64 {
        self.text + self.reasoning + self.arguments + self.images
    }
}

/// A call that a reply asks for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Call {
    pub id: String,
    pub tool_name: String,
    /// As JSON.
    pub arguments: String,
    /// The shell command that it runs, if it runs just one.
    pub command: Option<String>,
    /// The argument that says what it works on: a pattern, an address or a path.
    pub target: Option<String>,
}

/// What a tool returned.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Output {
    pub call_id: String,
    pub tool_name: String,
    /// The tool failed, or its command exited with a status other than 0.
    pub is_error: bool,
    pub parts: Vec<OutputPart>,
    /// JSON that is stored and not sent.
    pub details: Option<String>,
}

/// One element of a result.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum OutputPart {
    Text(String),
    Image(Image),
    /// Any other element, as JSON.
    Other(String),
}

/// An image from a result.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct Image {
    pub mime_type: String,
    pub base64: String,
}

/// How one entry refers to another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Link {
    /// By its id.
    Id(String),
    /// By its position, with the header at 0, in Pi's format 1.
    Index(usize),
    /// To itself.
    Itself,
}

impl Entry {
    pub(crate) fn add_text(&mut self, text: &str) {
        self.visible.text += text.len() as u64;
        self.text.push_str(text);
    }

    pub(crate) fn add_call(&mut self, call: Call) {
        self.visible.arguments += call.arguments.len() as u64;
        self.calls.push(call);
    }

    pub(crate) fn add_output(&mut self, output: Output) {
        let visible = output.visible();
        self.visible.text += visible.text;
        self.visible.images += visible.images;
        self.images += output.images().count() as u64;
        self.kind = EntryKind::ToolResult;
        self.outputs.push(output);
    }

    /// Adds an element of a prompt or a reply.
    pub(crate) fn add_part(&mut self, part: OutputPart) {
        match part {
            OutputPart::Text(text) => self.add_text(&text),
            OutputPart::Image(image) => {
                self.visible.images += image.bytes();
                self.images += 1;
            }
            OutputPart::Other(_) => {}
        }
    }
}

impl Call {
    pub(crate) fn new(id: &str, tool_name: &str, arguments: Node) -> Self {
        Self {
            id: id.to_owned(),
            tool_name: tool_name.to_owned(),
            arguments: if arguments.is_null() { "{}".to_owned() } else { arguments.to_json() },
            command: arguments.string("command"),
            target: TARGET_KEYS.iter().find_map(|key| arguments.string(key)),
        }
    }

    /// What it is about, for people.
    pub fn subject(&self) -> Cow<'_, str> {
        match self.command.as_ref().or(self.target.as_ref()) {
            Some(named) => named.into(),
            None => unquote(&self.arguments).map_or(Cow::Borrowed(&self.arguments), Cow::Owned),
        }
    }
}

impl Output {
    /// Its text parts.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.parts.iter().filter_map(|part| if let OutputPart::Text(text) = part { Some(text.as_str()) } else { None })
    }

    /// Its images.
    pub fn images(&self) -> impl Iterator<Item = &Image> {
        self.parts.iter().filter_map(|part| if let OutputPart::Image(image) = part { Some(image) } else { None })
    }

    /// The bytes that the model is given.
    pub fn visible(&self) -> Visible {
        let text = self.texts().map(|text| text.len() as u64).sum();
        Visible { text, images: self.images().map(Image::bytes).sum(), ..Visible::default() }
    }

    /// Whether a line of its text gives an exit status other than 0, after one of these labels.
    pub(crate) fn shows_failure(&self, labels: &[&str]) -> bool {
        let status = |text: &str, label: &str| {
            let mut starts = memchr::memmem::find_iter(text.as_bytes(), label);
            let start = starts.find(|&at| at == 0 || text.as_bytes()[at - 1] == b'\n')?;
            text[start + label.len()..].lines().next()?.parse::<i32>().ok()
        };
        self.texts().any(|text| labels.iter().filter_map(|label| status(text, label)).any(|status| status != 0))
    }
}

impl OutputPart {
    /// The elements of a `content` member, which may also be one string. Every provider's spelling is read.
    pub(crate) fn all(content: Node) -> Vec<Self> {
        let single = Some(content).filter(|content| !content.is_null() && !content.is_array());
        content.elements().chain(single).map(Self::of).collect()
    }

    pub(crate) fn of(part: Node) -> Self {
        let text = part.as_str().or(part.get("text").as_str()).map(|text| Self::Text(text.to_owned()));
        text.or_else(|| Image::of(part).map(Self::Image)).unwrap_or_else(|| Self::Other(part.to_json()))
    }
}

impl Image {
    fn of(part: Node) -> Option<Self> {
        let inline = [part, part.get("source"), part.get("inlineData")].into_iter().find_map(|holder| {
            let mime_type = holder.get("mimeType").as_str().or(holder.get("media_type").as_str());
            mime_type.zip(holder.get("data").as_str())
        });
        let in_url = |key| part.text(key).strip_prefix("data:")?.split_once(";base64,");
        let (mime_type, base64) = inline.or_else(|| in_url("image_url")).or_else(|| in_url("url"))?;
        Some(Self { mime_type: mime_type.to_owned(), base64: base64.to_owned() })
    }

    fn bytes(&self) -> u64 {
        self.base64.len() as u64 * 3 / 4
    }
}
