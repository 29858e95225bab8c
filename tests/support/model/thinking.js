import { createHash } from "node:crypto";
import { canonical } from "./json.js";
import { demand } from "./rejection.js";

// The empty block is there because clients are tempted to drop it.
const THOUGHTS = ["Weighing the next step… ✓", ""];

function sign({ system, tools }, earlierMessages, thoughts, index) {
  return createHash("sha256")
    .update(canonical([system, tools, earlierMessages, thoughts, index]))
    .digest("base64");
}

export function think(conversation) {
  return THOUGHTS.map((text, index) => ({
    text,
    signature: sign(conversation, conversation.messages, THOUGHTS, index),
  }));
}

export function checkThinking(conversation) {
  conversation.messages.forEach(({ parts }, at) => {
    const blocks = parts.filter((part) => part.type === "thinking");
    const thoughts = blocks.map((block) => block.text);
    const earlier = conversation.messages.slice(0, at);
    blocks.forEach((block, index) =>
      demand(
        parts[index] === block && block.signature === sign(conversation, earlier, thoughts, index),
        "signature",
        `messages.${at}.content.${index}: Invalid \`signature\` in \`thinking\` block`,
      ),
    );
  });
}
