import type { Artifact, SessionSummary } from "../protocol";

export interface Group {
  sessionId: string | null;
  title: string;
  /** Newest first. */
  artifacts: Artifact[];
  bytes: number;
}

/** The open session, other sessions by their newest file, deleted ones, then files of none. */
export function groupBySession(
  artifacts: Artifact[],
  sessions: SessionSummary[],
  openId: string,
): Group[] {
  const titles = new Map(sessions.map(({ id, title }) => [id, title || "New session"]));
  const groups = new Map<string | null, Group>();
  for (const artifact of [...artifacts].sort((a, b) => b.savedAt - a.savedAt)) {
    const { sessionId } = artifact;
    const title =
      sessionId === null ? "Not from a session" : (titles.get(sessionId) ?? "Deleted session");
    const group = groups.get(sessionId) ?? { sessionId, title, artifacts: [], bytes: 0 };
    group.artifacts.push(artifact);
    group.bytes += artifact.bytes;
    groups.set(sessionId, group);
  }

  function rank({ sessionId }: Group): number {
    if (sessionId === null) return 3;
    if (sessionId === openId) return 0;
    return titles.has(sessionId) ? 1 : 2;
  }
  return [...groups.values()].sort((a, b) => rank(a) - rank(b));
}
