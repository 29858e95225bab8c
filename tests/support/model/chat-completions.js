import { parseOrUndefined } from "./json.js";
import { demand, Rejection } from "./rejection.js";
import { callsOf, fragments, INPUT_TOKENS, OUTPUT_TOKENS } from "./stream.js";

const ERROR_CODES = { 401: "invalid_api_key", 404: "model_not_found", 429: "rate_limit_exceeded" };

const errorBody = (status, message) => ({
  error: {
    message,
    type: status >= 500 ? "server_error" : status === 429 ? "requests" : "invalid_request_error",
    param: null,
    code: ERROR_CODES[status] ?? null,
  },
});

export const chatCompletions = {
  basePath: "/v1",
  chatPath: "/v1/chat/completions",
  errorBody,

  checkHeaders({ authorization = "" }, key) {
    // Some servers quote the whole key back, so a client must not store the message as it is.
    const message = `Incorrect API key provided: ${authorization.replace("Bearer ", "")}`;
    demand(authorization === `Bearer ${key}`, "key", message, 401);
  },

  modelList: (id) => ({
    object: "list",
    data: [{ id, object: "model", created: 1767225600, owned_by: "scripted" }],
  }),

  parse(body) {
    demand(body.tools?.length !== 0, "shape", "Invalid 'tools': empty array");
    const hasSystem = ["system", "developer"].includes(body.messages[0]?.role);
    return {
      system: hasSystem ? partsOf(body.messages[0].content) : [],
      tools: (body.tools ?? []).map((tool) => {
        const { name, description, parameters } = functionOf(tool);
        return { name, description, schema: parameters };
      }),
      messages: body.messages.slice(hasSystem ? 1 : 0).map(messageOf),
    };
  },

  events(reply, _conversation, { model, serial, body }) {
    const chunk = (fields) =>
      event({
        id: `chatcmpl-${serial}`,
        object: "chat.completion.chunk",
        created: 1767225600,
        model,
        ...fields,
      });
    const delta = (delta, finish_reason = null) =>
      chunk({ choices: [{ index: 0, delta, logprobs: null, finish_reason }], usage: null });
    const callDeltas = ({ name, json }, index) =>
      [
        { id: `call_${serial}_${index}`, type: "function", function: { name, arguments: "" } },
        ...fragments(json).map((piece) => ({ function: { arguments: piece } })),
      ].map((fields) => delta({ tool_calls: [{ index, ...fields }] }));

    const calls = callsOf(reply);
    const usage = {
      prompt_tokens: INPUT_TOKENS,
      completion_tokens: OUTPUT_TOKENS,
      total_tokens: INPUT_TOKENS + OUTPUT_TOKENS,
    };
    return {
      content: [
        ": keep-alive\n\n",
        delta({ role: "assistant", content: reply.text ? "" : null, refusal: null }),
        ...fragments(reply.text ?? "").map((content) => delta({ content })),
      ],
      calls: calls.flatMap(callDeltas),
      ending: [
        delta({}, reply.cutOff ? "length" : calls.length > 0 ? "tool_calls" : "stop"),
        ...(body.stream_options?.include_usage ? [chunk({ choices: [], usage })] : []),
        "data: [DONE]\n\n",
      ],
      error: (text) => event(errorBody(500, text)),
    };
  },
};

const event = (data) => `data: ${JSON.stringify(data)}\n\n`;

function functionOf(entry) {
  demand(entry.type === "function", "shape", "A tool or tool call must have type 'function'");
  return entry.function;
}

function messageOf({ role, content, tool_calls, tool_call_id }, index) {
  const where = `messages.${index}`;
  demand(["user", "assistant", "tool"].includes(role), "shape", `${where}: bad role ${role}`);
  demand(tool_calls?.length !== 0, "empty", `${where}: Invalid 'tool_calls': empty array`);
  const parts = [...partsOf(content || []), ...(tool_calls ?? []).map(callOf)];
  demand(parts.length > 0, "empty", `${where}: content must be non-empty`);
  demand(
    role === "user" || parts.every((part) => part.type !== "image"),
    "image",
    `${where}: Image URLs are only allowed for messages with role 'user'`,
  );
  return { role, parts: role === "tool" ? [{ type: "result", id: tool_call_id, parts }] : parts };
}

function callOf(entry) {
  const { name, arguments: json } = functionOf(entry);
  return { type: "call", id: entry.id, name, args: parseOrUndefined(json) };
}

function partsOf(content) {
  if (typeof content === "string") return [{ type: "text", text: content }];
  return content.map((part) => {
    if (part.type === "text") return { type: "text", text: part.text };
    if (part.type !== "image_url") throw new Rejection("shape", `Unknown part type ${part.type}`);
    const [, mediaType, data] = /^data:([^;]+);base64,(.*)$/.exec(part.image_url.url) ?? [];
    return { type: "image", mediaType, data };
  });
}
