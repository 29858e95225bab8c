export { startModel, PROTOCOLS } from "./server.js";
export { call, forever, hold, httpError, newConversation, rejected, say } from "./script.js";
