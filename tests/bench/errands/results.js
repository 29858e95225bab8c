// Every tool's result has the shape that MCP gives it.

export const textResult = (text, isError = false) => ({
  content: [{ type: "text", text }],
  isError,
});

export const pictureResult = (mimeType, data) => ({ content: [{ type: "image", mimeType, data }] });
