import type { McpServerView, NoticeLevel } from "../protocol";

/** What came of adding these servers, which is a success only once they have answered. */
export function outcomeOfAdding(
  names: string[],
  servers: Pick<McpServerView, "name" | "state">[],
): { level: NoticeLevel | "success"; text: string } {
  const stateOf = (name: string): string | undefined =>
    servers.find((server) => server.name === name)?.state;
  const failed = names.filter((name) => stateOf(name) === "failed");
  const all = names.join(", ");
  if (failed.length > 0) {
    const which = names.length === 1 ? "it" : failed.join(", ");
    return { level: "warning", text: `Saved ${all}, but ${which} could not start.` };
  }
  return names.every((name) => stateOf(name) === "ready")
    ? { level: "success", text: `Added ${all}.` }
    : { level: "info", text: `Saved ${all}.` };
}
