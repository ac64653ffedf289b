//! What one line of a session file says.

use context_gateway_json_edit::Fields;

/// One entry. Entries of an unknown type or shape simply have nothing to report.
pub struct Entry<'a> {
    fields: Fields<'a>,
    message: Option<Fields<'a>>,
}

/// Who or what an entry comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "camelCase")]
pub enum EntryKind {
    /// The system prompt and the tools' descriptions.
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
pub struct Call<'a> {
    pub id: String,
    pub tool_name: String,
    /// As JSON.
    pub arguments: &'a str,
}

/// The message that holds a tool's result.
#[derive(Clone, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub struct ResultMessage<'a> {
    pub call_id: String,
    pub tool_name: String,
    pub is_error: bool,
    /// The whole message.
    pub json: &'a str,
}

/// How one entry refers to another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Link {
    /// By its id, from format 2 on.
    Id(String),
    /// By its position, with the header at 0, in format 1.
    Index(usize),
}

impl<'a> Entry<'a> {
    /// `None` unless `json` is a whole JSON object.
    pub fn parse(json: &'a str) -> Option<Self> {
        let fields = Fields::parse(json)?;
        let message = fields.object("message").filter(|_| fields.is("type", "message"));
        Some(Self { fields, message })
    }

    /// Who or what it comes from.
    pub fn kind(&self) -> EntryKind {
        let role = self.message.as_ref().and_then(|message| message.text("role"));
        match role.or_else(|| self.fields.text("type").map(|kind| format!("entry:{kind}"))).as_deref() {
            Some("system") => EntryKind::System,
            Some("user") => EntryKind::User,
            Some("assistant") => EntryKind::Assistant,
            Some("toolResult") => EntryKind::ToolResult,
            Some("bashExecution") => EntryKind::BashExecution,
            Some("custom" | "hookMessage" | "entry:custom_message") => EntryKind::Custom,
            Some("compactionSummary" | "branchSummary" | "entry:compaction" | "entry:branch_summary") => {
                EntryKind::Summary
            }
            _ => EntryKind::Other,
        }
    }

    /// When it was written, as Pi spells it.
    pub fn timestamp(&self) -> Option<String> {
        self.fields.text("timestamp")
    }

    /// Its id. Format 1 has none: there, each entry follows the one before.
    pub fn id(&self) -> Option<String> {
        self.fields.text("id")
    }

    /// The id of the entry that it follows.
    pub fn parent_id(&self) -> Option<String> {
        self.fields.text("parentId")
    }

    /// For a compaction, the first entry that stays in the context.
    pub fn first_kept(&self) -> Option<Link> {
        let index = || self.fields.json("firstKeptEntryIndex")?.parse().ok().map(Link::Index);
        self.fields.text("firstKeptEntryId").map(Link::Id).or_else(index)
    }

    /// The calls that a reply asks for.
    pub fn tool_calls(&self) -> Vec<Call<'a>> {
        if self.kind() != EntryKind::Assistant {
            return Vec::new();
        }
        let call = |part: Fields<'a>| {
            let arguments = part.json("arguments").unwrap_or("{}");
            Some(Call { id: part.text("id")?, tool_name: part.text("name")?, arguments })
        };
        self.parts().filter(|part| part.is("type", "toolCall")).filter_map(call).collect()
    }

    /// The result, if it is one.
    pub fn tool_result(&self) -> Option<ResultMessage<'a>> {
        let message = self.message.as_ref().filter(|_| self.kind() == EntryKind::ToolResult)?;
        Some(ResultMessage {
            call_id: message.text("toolCallId")?,
            tool_name: message.text("toolName").unwrap_or_default(),
            is_error: message.is_true("isError"),
            json: self.fields.json("message")?,
        })
    }

    /// Its prose: text parts, a summary, or a `!` command.
    pub fn text(&self) -> String {
        let whole = ["content", "summary", "command"].iter().find_map(|key| self.body().text(key));
        whole.unwrap_or_else(|| self.parts().filter_map(|part| part.text("text")).collect())
    }

    /// Each image, as its media type and its data in base64.
    pub fn images(&self) -> impl Iterator<Item = (String, String)> {
        self.parts()
            .filter(|part| part.is("type", "image"))
            .filter_map(|part| part.text("mimeType").zip(part.text("data")))
    }

    /// The bytes that the model is given. The log alone holds the rest.
    pub fn visible(&self) -> Visible {
        let body = self.body();
        let mut visible = Visible::default();
        if self.kind() == EntryKind::Other || body.is_true("excludeFromContext") {
            return visible;
        }
        let text_bytes = |fields: &Fields, key| fields.text(key).map_or(0, |text| text.len() as u64);
        let json_bytes = |fields: &Fields, key| fields.json(key).map_or(0, |json| json.len() as u64);
        visible.text = ["content", "summary", "command", "output"].map(|key| text_bytes(body, key)).iter().sum::<u64>()
            + json_bytes(body, "sections")
            + json_bytes(body, "toolsAdded");
        for part in self.parts() {
            visible.text += text_bytes(&part, "text");
            visible.reasoning += text_bytes(&part, "thinking");
            visible.arguments += json_bytes(&part, "arguments");
            visible.images += json_bytes(&part, "data").saturating_sub(2) * 3 / 4;
        }
        visible
    }

    fn body(&self) -> &Fields<'a> {
        self.message.as_ref().unwrap_or(&self.fields)
    }

    fn parts(&self) -> impl Iterator<Item = Fields<'a>> {
        self.body().list("content").into_iter().filter_map(Fields::parse)
    }
}
