const blockOf = (part) =>
  part.type === "image"
    ? { type: "image", source: { type: "base64", media_type: part.mimeType, data: part.data } }
    : { type: "text", text: part.text ?? JSON.stringify(part) };

/** The requests that a model would be sent, in the shape of Anthropic's API, and their size. */
export class Conversation {
  #messages;
  #turns = 0;
  #calls = 0;
  #requestBytes = 0;

  constructor(instructions, tools, task) {
    // A client passes on nothing else of a tool, such as its title or its hints.
    const define = ({ name, description, inputSchema }) => ({
      name,
      description,
      input_schema: inputSchema,
    });
    this.definitions = { system: instructions, tools: tools.map(define) };
    this.#messages = [{ role: "user", content: task }];
  }

  /** Counts the request that the model's next reply answers. */
  request() {
    this.#turns += 1;
    this.#requestBytes += bytesOf({ ...this.definitions, messages: this.#messages });
  }

  add(calls, results) {
    const ids = calls.map(() => `call_${++this.#calls}`);
    const use = ({ name, args }, index) => ({
      type: "tool_use",
      id: ids[index],
      name,
      input: args,
    });
    const answer = ({ content, isError }, index) => ({
      type: "tool_result",
      tool_use_id: ids[index],
      content: content.map(blockOf),
      ...(isError && { is_error: true }),
    });
    this.#messages.push(
      { role: "assistant", content: calls.map(use) },
      { role: "user", content: results.map(answer) },
    );
  }

  figures() {
    return {
      turns: this.#turns,
      calls: this.#calls,
      requestBytes: this.#requestBytes,
      definitionBytes: this.#turns * bytesOf(this.definitions),
    };
  }
}

const bytesOf = (value) => Buffer.byteLength(JSON.stringify(value));
