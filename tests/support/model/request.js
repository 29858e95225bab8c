const textOf = (parts) =>
  parts
    .filter((part) => part.type === "text")
    .map((part) => part.text)
    .join("\n");

/** What a step or a test sees of a request, the same for both protocols. */
export function describeRequest({ system, tools, messages }, body, headers) {
  const parts = messages.flatMap((message) => message.parts);
  const ofType = (type) => parts.filter((part) => part.type === type);
  const calls = ofType("call").map(({ id, name, args }) => ({ id, name, args }));
  const results = ofType("result").map(({ id, parts, isError }) => ({
    id,
    name: calls.find((call) => call.id === id)?.name,
    text: textOf(parts),
    isError,
  }));

  return {
    body,
    headers,
    system: textOf(system),
    tools: tools.map((tool) => tool.name),
    messages,
    calls,
    results,
    lastResult: results.at(-1),
    thinking: ofType("thinking"),
    userText: textOf(messages.filter(({ role }) => role === "user").flatMap(({ parts }) => parts)),
    images: parts
      .flatMap((part) => part.parts ?? part)
      .filter((part) => part.type === "image")
      .map(({ mediaType, data }) => ({ mediaType, bytes: Buffer.from(data, "base64") })),

    /** The ref on the newest element line with this role and name. */
    ref(role, name) {
      const start = `${role} ${JSON.stringify(name)} [`;
      const line = results
        .flatMap((result) => result.text.split("\n"))
        .findLast((line) => line.trimStart().startsWith(start));
      if (!line) throw new Error(`No result lists ${role} "${name}": ${results.at(-1)?.text}`);
      return line.trimStart().slice(start.length).split("]")[0];
    },
  };
}
