// A model's reply as the event stream of each of four provider APIs.

function completionsStream({ text, calls = [], tokens, reasoningDetails }, newId) {
  const tool_calls = calls.map(({ name, args }, index) => ({
    index,
    id: newId("call"),
    type: "function",
    function: { name, arguments: JSON.stringify(args) },
  }));
  const frame = (choice, usage) =>
    `data: ${JSON.stringify({ id: "mock", object: "chat.completion.chunk", choices: [{ index: 0, ...choice }], usage })}\n\n`;
  const usage = tokens && { prompt_tokens: tokens, completion_tokens: 1, total_tokens: tokens + 1 };
  return (
    frame({
      delta: {
        role: "assistant",
        content: text,
        reasoning_details: reasoningDetails,
        ...(calls.length > 0 && { tool_calls }),
      },
    }) +
    frame({ delta: {}, finish_reason: calls.length > 0 ? "tool_calls" : "stop" }, usage) +
    "data: [DONE]\n\n"
  );
}

/** The vendor's review of each call, which Claude Code asks for in auto mode. */
function safeguardResults(ids, outcome) {
  const verdicts = outcome === "none" ? [] : ids.map((id) => [id, { type: "evaluated", outcome }]);
  return [{ type: "dangerous_tool_use", status: { type: "available", tool_uses: Object.fromEntries(verdicts) } }];
}

function anthropicStream({ text, calls = [], thinking = [], verdict = "not_flagged" }, newId, request) {
  const frame = (type, rest) => `event: ${type}\ndata: ${JSON.stringify({ type, ...rest })}\n\n`;
  let index = -1;
  const block = (content_block, ...deltas) =>
    frame("content_block_start", { index: ++index, content_block }) +
    deltas.map((delta) => frame("content_block_delta", { index, delta })).join("") +
    frame("content_block_stop", { index });
  const usage = { input_tokens: 10, output_tokens: 5 };
  const ids = calls.map(() => newId("toolu"));
  const ending = {
    stop_reason: calls.length > 0 ? "tool_use" : "end_turn",
    safeguard_results: request?.safeguards && safeguardResults(ids, verdict),
  };
  return [
    frame("message_start", {
      message: { id: newId("msg"), type: "message", role: "assistant", model: "mock", content: [], usage },
    }),
    ...thinking.map((part) =>
      part.type === "redacted_thinking"
        ? block(part)
        : block(
            { type: "thinking", thinking: "", signature: "" },
            { type: "thinking_delta", thinking: part.thinking },
            { type: "signature_delta", signature: part.signature },
          ),
    ),
    text ? block({ type: "text", text: "" }, { type: "text_delta", text }) : "",
    ...calls.map(({ name, args }, position) =>
      block(
        { type: "tool_use", id: ids[position], name, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(args) },
      ),
    ),
    frame("message_delta", { delta: ending, usage }),
    frame("message_stop"),
  ].join("");
}

/** For each kind of item: the field that is streamed, its empty value, and the event that carries it. */
const STREAMED_FIELDS = {
  message: ["content", [], "output_text"],
  function_call: ["arguments", "", "function_call_arguments"],
  custom_tool_call: ["input", "", "custom_tool_call_input"],
};

function itemEvents(item, output_index) {
  const [field, empty, event] = STREAMED_FIELDS[item.type] ?? [];
  const delta = item.type === "message" ? item.content[0].text : item[field];
  return [
    { type: "response.output_item.added", output_index, item: field ? { ...item, [field]: empty } : item },
    ...(field ? [{ type: `response.${event}.delta`, output_index, content_index: 0, item_id: item.id, delta }] : []),
    { type: "response.output_item.done", output_index, item },
  ];
}

function responsesStream({ text, calls = [], signature, items = [], tokens = 10 }, newId) {
  const content = [{ type: "output_text", text, annotations: [] }];
  const output = [
    ...items,
    ...(signature ? [{ type: "reasoning", id: newId("rs"), summary: [], encrypted_content: signature }] : []),
    ...(text ? [{ type: "message", id: newId("msg"), role: "assistant", content }] : []),
    ...calls.map(({ name, args, input }) => ({
      ...(input === undefined
        ? { type: "function_call", id: newId("fc"), arguments: JSON.stringify(args) }
        : { type: "custom_tool_call", id: newId("ctc"), input }),
      call_id: newId("call"),
      name,
      status: "completed",
    })),
  ];
  const response = { id: newId("resp"), created_at: 1, model: "mock" };
  const usage = { input_tokens: tokens, output_tokens: 1, total_tokens: tokens + 1 };
  const events = [
    { type: "response.created", response },
    ...output.flatMap(itemEvents),
    { type: "response.completed", response: { ...response, status: "completed", output, usage } },
  ];
  return events.map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
}

function googleStream({ text, calls = [], signature }) {
  const parts = [
    ...(text ? [{ text, thoughtSignature: calls.length === 0 ? signature : undefined }] : []),
    ...calls.map((functionCall) => ({ functionCall, thoughtSignature: signature })),
  ];
  return `data: ${JSON.stringify({ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] })}\n\n`;
}

/** By the end of the route. */
export const STREAMS = {
  "/chat/completions": completionsStream,
  "/messages": anthropicStream,
  "/responses": responsesStream,
  ":streamGenerateContent": googleStream,
};
