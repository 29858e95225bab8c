import { startModel } from "../support/model/index.js";

export const PNG = Buffer.from("\x89PNG\r\n\x1a\n", "latin1").toString("base64");
const SCHEMA = { type: "object", properties: {} };

/** Builders for each protocol's request parts, so that one case can be stated for both. */
export const DIALECTS = {
  anthropic: {
    path: "/v1/messages",
    listPath: "/v1/models",
    headers: (key) => ({ "x-api-key": key, "anthropic-version": "2023-06-01" }),
    body: (system, messages) => ({ max_tokens: 1000, system, messages }),
    tool: (name, schema = SCHEMA) => ({ name, description: "A tool", input_schema: schema }),
    call: (id, name = "look", input = {}) => ({
      role: "assistant",
      content: [{ type: "tool_use", id, name, input }],
    }),
    result: (id, content = "ok") => ({
      role: "user",
      content: [{ type: "tool_result", tool_use_id: id, content }],
    }),
    image: (data) => ({ type: "image", source: { type: "base64", media_type: "image/png", data } }),
  },
  "openai-compatible": {
    path: "/chat/completions",
    listPath: "/models",
    headers: (key) => ({ authorization: `Bearer ${key}` }),
    body: (system, messages) => ({
      stream_options: { include_usage: true },
      messages: [{ role: "system", content: system }, ...messages],
    }),
    tool: (name, parameters = SCHEMA) => ({ type: "function", function: { name, parameters } }),
    call: (id, name = "look", args = {}) => ({
      role: "assistant",
      content: null,
      tool_calls: [{ id, type: "function", function: { name, arguments: JSON.stringify(args) } }],
    }),
    result: (id, content = "ok") => ({ role: "tool", tool_call_id: id, content }),
    image: (data) => ({ type: "image_url", image_url: { url: `data:image/png;base64,${data}` } }),
  },
};

export const user = (content) => ({ role: "user", content });
export const assistant = (content) => ({ role: "assistant", content });

export function post(model, { messages = [user("Hi")], system = "Be brief", key, ...rest } = {}) {
  const dialect = DIALECTS[model.protocol];
  return fetch(model.baseUrl + dialect.path, {
    method: "POST",
    headers: dialect.headers(key ?? model.key),
    body: JSON.stringify({
      model: model.id,
      stream: true,
      ...dialect.body(system, messages),
      ...rest,
    }),
  });
}

export async function modelFor(t, protocol, script) {
  const model = await startModel({ protocol, script });
  t.after(model.close);
  return model;
}

/** Folds a stream of either protocol into one reply. */
export async function readReply(response) {
  const reply = { text: "", calls: [], thinking: [] };
  const lines = (await response.text()).split("\n").filter((line) => line.startsWith("data: {"));
  for (const event of lines.map((line) => JSON.parse(line.slice("data: ".length)))) {
    const { content_block: block, choices: [choice] = [] } = event;
    const delta = event.delta ?? choice?.delta ?? {};
    const [call] = delta.tool_calls ?? [];
    if (block?.type === "thinking") reply.thinking.push(block);
    if (block?.type === "tool_use") reply.calls.push({ name: block.name, pieces: [] });
    if (call?.id) reply.calls.push({ name: call.function.name, pieces: [] });
    if (delta.thinking) reply.thinking.at(-1).thinking += delta.thinking;
    if (delta.signature) reply.thinking.at(-1).signature = delta.signature;
    const piece = delta.partial_json ?? call?.function.arguments;
    if (piece) reply.calls.at(-1).pieces.push(piece);
    reply.text += delta.text ?? delta.content ?? "";
    reply.stop ??= delta.stop_reason ?? choice?.finish_reason ?? undefined;
    reply.usage ??= event.usage;
    reply.error ??= event.error;
  }
  return reply;
}
