//! The positions in each provider's requests. The first row that covers a member decides.

use context_gateway_agents::layout::Place::*;
use context_gateway_agents::layout::{Row, labels, row};

use super::SIGNATURES;

const IDENTIFIERS: &[&str] =
    &["type", "role", "id", "call_id", "tool_call_id", "tool_use_id", "toolCallId", "toolUseId", "toolName", "status"];
const CALL_ITEMS: &[&str] = &["function_call", "custom_tool_call"];

pub(crate) const ROWS: &[Row] = &[
    // Common to all
    labels(Payload, &["model", "modelId", "prompt_cache_key", "previous_response_id"]),
    row(Payload, &["messages", "input", "contents"], Messages),
    labels(Message, IDENTIFIERS),
    labels(Part, IDENTIFIERS),
    labels(Invocation, IDENTIFIERS),
    labels(Return, IDENTIFIERS),
    row(Message, &["content", "parts"], Parts),
    row(Part, &["content"], Output),
    row(Part, SIGNATURES, Opaque).by_model(),
    row(Part, &["data"], Opaque).of_type(&["image", "audio"]),
    row(Invocation, &["name"], Opaque),
    row(Invocation, &["arguments", "args", "input"], Arguments),
    row(Return, &["name"], Opaque),
    row(Return, &["content", "parts"], Output),
    row(Media, &["data"], Free).of_type(&["text"]),
    row(Media, &["data", "bytes", "file_data"], Opaque),
    row(Media, &["url", "source", "fileUri"], Media),
    // OpenAI's Chat Completions, and the routers that extend it
    row(Message, &["tool_calls", "toolCalls", "reasoning_details"], Parts),
    row(Message, &["reasoning_opaque"], Opaque).by_model(),
    row(Part, &["function", "custom"], Invocation).by_model(),
    row(Part, &["image_url", "imageUrl", "input_audio", "file"], Media),
    // OpenAI's Responses, and Google's Interactions
    row(Message, &["arguments", "input"], Arguments).of_type(CALL_ITEMS),
    row(Message, &["name"], Opaque).of_type(CALL_ITEMS),
    row(Message, &["output", "result"], Output),
    row(Message, &["encrypted_content", "signature"], Opaque).by_model(),
    row(Message, &["signature"], Opaque).of_type(&["function_result"]),
    row(Part, &["file_data", "file_url"], Media),
    row(Payload, &["tools", "mcp_servers"], HostedTool),
    row(HostedTool, &["authorization", "headers", "server_url"], Opaque).of_type(&["mcp"]),
    row(HostedTool, &["headers", "url"], Opaque).of_type(&["mcp_server"]),
    // Anthropic's Messages
    row(Part, &["input"], Arguments).of_type(&["tool_use", "server_tool_use", "mcp_tool_use"]).by_model(),
    row(Part, &["name"], Opaque).of_type(&["tool_use", "server_tool_use", "mcp_tool_use"]).by_model(),
    row(Part, &["source"], Media),
    row(HostedTool, &["authorization_token", "url"], Opaque).of_type(&["url"]),
    // Google's generateContent
    row(Part, &["functionCall"], Invocation).by_model(),
    row(Part, &["functionResponse"], Return),
    row(Part, &["inlineData", "fileData"], Media),
    // Bedrock's Converse
    row(Part, &["toolUse"], Invocation).by_model(),
    row(Part, &["toolResult"], Return),
    row(Part, &["image"], Media),
    // MCP
    row(Structured, &["data"], Opaque).of_type(&["image", "audio"]),
    row(Structured, &["content"], Structured),
];
