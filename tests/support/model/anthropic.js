import { demand, Rejection } from "./rejection.js";
import { callsOf, fragments, INPUT_TOKENS, OUTPUT_TOKENS } from "./stream.js";
import { think } from "./thinking.js";

const ERROR_TYPES = {
  400: "invalid_request_error",
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  413: "request_too_large",
  429: "rate_limit_error",
  529: "overloaded_error",
};

const errorBody = (status, message) => ({
  type: "error",
  error: { type: ERROR_TYPES[status] ?? "api_error", message },
  request_id: "req_scripted",
});

export const anthropic = {
  basePath: "",
  chatPath: "/v1/messages",
  errorBody,

  checkHeaders(headers, key) {
    demand(headers["x-api-key"] === key, "key", "invalid x-api-key", 401);
    demand(headers["anthropic-version"], "shape", "anthropic-version: header is required");
  },

  modelList: (id) => ({
    data: [{ type: "model", id, display_name: "Scripted", created_at: "2026-01-01T00:00:00Z" }],
    has_more: false,
    first_id: id,
    last_id: id,
  }),

  parse(body) {
    demand(body.max_tokens > 0, "shape", "max_tokens: Field required");
    demand(!("temperature" in body), "shape", "temperature is not supported for this model");
    demand(body.thinking?.type !== "disabled", "shape", "thinking cannot be disabled");
    demand(!["any", "tool"].includes(body.tool_choice?.type), "shape", "tool_choice cannot force");
    return {
      system: partsOf(body.system ?? []),
      tools: (body.tools ?? []).map(({ name, description, input_schema }) => ({
        name,
        description,
        schema: input_schema,
      })),
      messages: turnsOf(body.messages),
    };
  },

  events(reply, conversation, { model, serial }) {
    let index = 0;
    const block = (start, deltas) => {
      const at = index++;
      return [
        event("content_block_start", { index: at, content_block: start }),
        ...deltas.map((delta) => event("content_block_delta", { index: at, delta })),
        event("content_block_stop", { index: at }),
      ];
    };
    const thinkingBlock = ({ text, signature }) =>
      block({ type: "thinking", thinking: "", signature: "" }, [
        ...fragments(text).map((thinking) => ({ type: "thinking_delta", thinking })),
        { type: "signature_delta", signature },
      ]);
    const textBlock = (whole) =>
      block(
        { type: "text", text: "" },
        fragments(whole).map((text) => ({ type: "text_delta", text })),
      );
    // The provider streams no JSON at all for a call without arguments.
    const callBlock = ({ name, json }, at) =>
      block(
        { type: "tool_use", id: `toolu_${serial}_${at}`, name, input: {} },
        ["", ...fragments(json === "{}" ? "" : json)].map((partial_json) => ({
          type: "input_json_delta",
          partial_json,
        })),
      );

    const calls = callsOf(reply);
    const stop_reason = reply.cutOff ? "max_tokens" : calls.length > 0 ? "tool_use" : "end_turn";
    const message = {
      id: `msg_${serial}`,
      type: "message",
      role: "assistant",
      model,
      content: [],
      stop_reason: null,
      stop_sequence: null,
      usage: {
        input_tokens: INPUT_TOKENS,
        cache_creation_input_tokens: 0,
        cache_read_input_tokens: 0,
        output_tokens: 1,
      },
    };
    return {
      content: [
        event("message_start", { message }),
        event("ping"),
        ...think(conversation).flatMap(thinkingBlock),
        ...(reply.text ? textBlock(reply.text) : []),
      ],
      calls: calls.flatMap(callBlock),
      ending: [
        event("message_delta", {
          delta: { stop_reason, stop_sequence: null },
          usage: { output_tokens: OUTPUT_TOKENS },
        }),
        event("message_stop"),
      ],
      error: (text) => event("error", errorBody(529, text)),
    };
  },
};

const event = (type, data) => `event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`;

/** The provider joins consecutive messages of one role into a single turn. */
function turnsOf(messages) {
  const turns = [];
  messages.forEach(({ role, content }, index) => {
    demand(["user", "assistant"].includes(role), "shape", `messages.${index}: bad role ${role}`);
    demand(content?.length > 0, "empty", `messages.${index}: content must be non-empty`);
    if (turns.at(-1)?.role !== role) turns.push({ role, parts: [] });
    turns.at(-1).parts.push(...partsOf(content));
  });
  return turns;
}

function partsOf(content) {
  return typeof content === "string" ? [{ type: "text", text: content }] : content.map(partOf);
}

function partOf(block) {
  switch (block.type) {
    case "text":
      return { type: "text", text: block.text };
    case "image":
      return { type: "image", mediaType: block.source.media_type, data: block.source.data };
    case "thinking":
      return { type: "thinking", text: block.thinking, signature: block.signature };
    case "tool_use":
      return { type: "call", id: block.id, name: block.name, args: block.input };
    case "tool_result":
      return {
        type: "result",
        id: block.tool_use_id,
        parts: partsOf(block.content || []),
        isError: block.is_error === true,
      };
    default:
      throw new Rejection("shape", `Unknown content block type ${block.type}`);
  }
}
