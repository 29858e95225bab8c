import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { parseOrUndefined } from "./json.js";
import { partsOfType } from "./parts.js";
import { Conversations } from "./prefix.js";
import { demand, refuse, Rejection } from "./rejection.js";
import { describeRequest } from "./request.js";
import { checkConversation } from "./rules.js";
import { Script } from "./script.js";
import { streamReply } from "./stream.js";
import { protocolAt, WIRES } from "./wires.js";

const OTHER_MODEL = "scripted-2";
const KEY = "sk-scripted-4f9c2e7ab1d86053";

/**
 * A model on loopback that follows `script` and refuses what the provider would.
 * `close()` throws if anything went off script: an unexpected rejection, a step that threw,
 * a request too many or a step left over. With `concurrent`, for runs with subagents, a request
 * that holds no reply yet may start a conversation of its own.
 *
 * @param {object} [options]
 * @param {string} [options.id] The model's name.
 * @param {number} [options.contextWindow] Reported where the provider reports it.
 * @param {boolean} [options.enforcesWindow] Whether Anthropic and OpenRouter refuse, under the rule
 *   "max-tokens", an input and an output limit that together pass the window.
 * @param {number} [options.maxOutput] Anthropic and OpenRouter list it. Anthropic refuses a higher
 *   limit under the rule "max-tokens".
 * @param {boolean} [options.listsMaxOutput] Without it, the listing has null there.
 * @param {number} [options.credit] The output tokens that an OpenRouter account can pay for.
 * @param {string} [options.workspaceId] The workspace that a request to Anthropic must name.
 * @param {boolean} [options.reservesSearch] Whether Responses refuses a function that is named
 *   tool_search, under the rule "reserved". xAI always does.
 * @param {boolean} [options.hasResponses] Whether "openai-compatible" serves Responses too.
 * @param {(schema: object) => boolean} [options.refusesSchema] Stands for a provider's unpublished
 *   rules: such a schema is refused under the rule "tool-schema".
 * @param {string[]} [options.tolerated] Rules that a request may break without using up a step, for
 *   tests of where a client ends up, however many refusals it learns from.
 * @param {(protocol: string, body: unknown) => string | undefined} [options.audit] Sees the body of
 *   every chat request, even a refused one. What it returns fails the test.
 * @param {boolean} [options.vision] Without it, images are refused under the rule "vision".
 * @param {boolean} [options.deferral] Without it, a late tool is refused under the rule "deferral".
 * @param {boolean} [options.remembers] Without it, no request is kept or compared with the last.
 * @param {boolean} [options.listBoth] Lists `otherId` too, which is served either way.
 * @param {boolean} [options.callIds] Whether Gemini and Ollama give their calls ids.
 * @param {string} [options.server] Whose listings, rules and errors "openai-compatible" has: a key
 *   of `CHAT_SERVERS`.
 */
export async function startModel({
  protocol = "anthropic",
  script: steps = [],
  concurrent,
  id = "scripted-1",
  contextWindow = 200_000,
  enforcesWindow,
  maxOutput = 128_000,
  listsMaxOutput = true,
  credit = Infinity,
  workspaceId,
  reservesSearch,
  hasResponses,
  refusesSchema,
  tolerated = [],
  audit,
  vision = true,
  deferral = true,
  remembers = true,
  listBoth = false,
  callIds = true,
  server: serverName = "llama.cpp",
} = {}) {
  const ids = [id, OTHER_MODEL];
  const profile = {
    ids,
    listed: listBoth ? ids : [id],
    server: serverName,
    contextWindow,
    enforcesWindow,
    maxOutput,
    listedMaxOutput: listsMaxOutput ? maxOutput : null,
    credit,
    workspaceId,
    reservesSearch,
    refusesSchema,
    vision,
    callIds,
  };
  const script = new Script();
  const conversations = new Conversations();
  const requests = [];
  const visits = [];
  const rejections = [];
  const problems = [];
  let served = 0;
  script.add(steps);

  function notFound(wire, route) {
    const usual = { status: 404, message: `${route}: not found` };
    refuse("path", { ...usual, ...wire.notFound?.(route, profile) });
  }

  let picturesDropped = 1;

  function accept({ wire, route, url, headers, body }, startsConversation) {
    const faults = wire.faults(profile);
    wire.checkHeaders(headers, KEY, profile);
    if (!route.startsWith("POST ") || !wire.chatPath.test(url.pathname)) notFound(wire, route);
    const { model, stream, history } = wire.envelope(body ?? {}, url);
    demand(Array.isArray(history), "shape", "messages: Field required");
    demand(ids.includes(model), "model", `The model ${model} does not exist`, 404);
    demand(stream === true, "shape", "Only streaming is scripted");
    const conversation = { model, deferred: [], ...wire.parse(body, model) };
    wire.checkOwn(conversation, body, profile);
    checkConversation(conversation);
    wire.check?.(conversation);
    const hasImages = partsOfType(conversation.messages, "image").length > 0;
    demand(vision || !hasImages, "vision", faults.noVision.message, faults.noVision.status);
    const hasLateTools = partsOfType(conversation.messages, "tool").length > 0;
    demand(deferral || !hasLateTools, "deferral", faults.noDeferral?.message);
    const isFirst = conversation.messages.every(({ role }) => role !== "assistant");
    // A long desktop errand drops its old pictures whenever they have grown large.
    const dropped = JSON.stringify(history).split("Its picture is no longer shown").length;
    const dropsScreens = dropped > picturesDropped && JSON.stringify(history).includes("computer_");
    picturesDropped = dropped;
    if (remembers)
      conversations.advance(
        conversation,
        startsConversation || dropsScreens || (concurrent && isFirst),
      );
    return conversation;
  }

  function acceptAndAdvance(arrival, startsConversation) {
    let brokenRule;
    try {
      return accept(arrival, startsConversation);
    } catch (error) {
      brokenRule = error.rule;
      throw error;
    } finally {
      if (!tolerated.includes(brokenRule)) script.advance();
    }
  }

  async function answer(arrival, response, { step, startsConversation }) {
    const { wire, url, headers, body, raw, receivedAt } = arrival;
    const conversation = acceptAndAdvance(arrival, startsConversation);
    const described = describeRequest(conversation, body, headers, wire.schemaAsRead);
    const request = { ...described, raw, receivedAt, query: url.search };
    const serial = ++served;
    if (remembers) requests.push(request);
    if (!step) throw new Error(`The script has no step for request ${serial}`);
    if (step.rejected) throw new Error(`Request ${serial} did not break "${step.rejected}"`);

    const reply = typeof step === "function" ? await step(request) : step;
    if (reply.httpError) return sendFailure(response, wire, reply.httpError);
    if (reply.fault) {
      const { kind, retryAfterMs } = reply.fault;
      const failure = wire.faults(profile)[kind];
      if (!failure) throw new Error(`There is no fault "${kind}"`);
      return sendFailure(response, wire, { ...failure, retryAfterMs });
    }
    const { marks, ...events } = wire.events(reply, conversation, { serial, body, profile });
    await streamReply(response, reply, events, {
      contentType: wire.contentType,
      onWhole: () => (conversation.answer = marks && { reply, marks }),
    });
  }

  const server = createServer(async (incoming, response) => {
    const url = new URL(incoming.url, "http://127.0.0.1");
    const raw = await text(incoming).catch(() => undefined);
    if (raw === undefined) return;
    const receivedAt = performance.now();
    const { headers } = incoming;
    const body = parseOrUndefined(raw);
    const route = `${incoming.method} ${url.pathname}`;
    const spoken = protocolAt(url.pathname);
    const wire = WIRES[hasResponses && spoken === "openai" ? spoken : protocol];
    if (remembers) visits.push({ route, query: url.search, headers });
    const finding = spoken && audit?.(spoken, body);
    if (finding && !problems.includes(finding)) problems.push(finding);

    // A look-up takes no step, so a wrong key or a probe for another server's page is answered but
    // is not the script's concern.
    const page = wire.pages(profile, body)[route];
    const isLookup = incoming.method === "GET" || page !== undefined;
    const next = isLookup ? {} : script.peek();
    try {
      const arrival = { wire, route, url, headers, body, raw, receivedAt };
      if (!isLookup) return await answer(arrival, response, next);
      wire.checkHeaders(headers, KEY, profile);
      if (!page) notFound(wire, route);
      send(response, 200, page);
    } catch (error) {
      const { rule, message, status = 400, fields } = error;
      if (error instanceof Rejection) {
        rejections.push({ rule, message });
        const isExpected = isLookup ? rule !== "shape" : rule === next.step?.rejected;
        if (!isExpected && !tolerated.includes(rule))
          problems.push(`Rejected (${rule}): ${message}`);
      } else {
        problems.push(error.stack);
      }
      if (response.headersSent) response.destroy();
      else sendFailure(response, wire, { status, message, fields, body: error.body });
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const baseUrl = `http://127.0.0.1:${server.address().port}${WIRES[protocol].basePath}`;

  return {
    protocol,
    baseUrl,
    id,
    otherId: OTHER_MODEL,
    key: KEY,
    env: {
      REINS_PROVIDER: protocol,
      REINS_BASE_URL: baseUrl,
      REINS_MODEL: id,
      REINS_API_KEY: KEY,
    },
    requests,
    /** Everything that arrived, look-ups and refused requests too. */
    visits,
    rejections,
    add: (...more) => script.add(more),

    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
      if (script.unused > 0) problems.push(`${script.unused} step(s) were never requested`);
      if (problems.length > 0) throw new Error(`The scripted model:\n${problems.join("\n")}`);
    },
  };
}

function send(response, status, body, headers) {
  const isPage = typeof body === "string";
  const type = isPage ? "text/html" : "application/json";
  response.writeHead(status, { "content-type": type, ...headers });
  response.end(isPage ? body : JSON.stringify(body));
}

function sendFailure(response, wire, failure) {
  const { status, body, stream, retryAfterMs, headers } = failure;
  if (stream) return streamReply(response, {}, { content: [], calls: [], ending: stream });
  const hints = retryAfterMs === undefined ? {} : wire.retryHeaders(retryAfterMs);
  send(response, status, body ?? wire.errorBody(failure), { ...hints, ...headers });
}
