const ACTIONS = { click: "Click and see", type: "Type and see", form: "10-field form" };

/** What Reins sets out to meet. A value is not finite when its drivers were left out. */
export function targets(contestants) {
  const of = (name, metric) => contestants.find((c) => c.name === name)?.median(metric);
  const reins = (metric) => of("reins", metric);
  const ratio = (name, value, limit) => ({ name, value, limit, unit: "×" });
  const under = (name, value, limit, unit) => ({ name, value, limit, unit, strict: true });
  const against = (peer, title, limit, rows) =>
    Object.entries(rows).map(([metric, name]) =>
      ratio(`${name}, against ${title}`, reins(metric) / of(peer, metric), limit),
    );
  const peerReads = contestants
    .filter(({ name, driver }) => name !== "reins" && !driver.isFloor)
    .map((peer) => peer.median("vec"));
  const fastestRead = peerReads.length > 0 ? Math.min(...peerReads) : undefined;

  return [
    ...against("agent-browser", "agent-browser over MCP", 0.5, ACTIONS),
    ...against("agent-browser", "agent-browser over MCP", 1, { navigate: "Navigate and see" }),
    ...against("agent-browser-batch", "its batch tool", 1, ACTIONS),
    ...against("agent-browser-cli", "its CLI", 1, ACTIONS),
    { name: "Calls for the form", value: reins("form.calls"), limit: 2, unit: "calls" },
    ratio("Read of `Vec`, against the fastest peer", reins("vec") / fastestRead, 0.05),
    under("Size of that read", reins("vec.kb"), 8, "KB"),
    ratio("Read of 50,000 rows, against 5,000", reins("table50000") / reins("table5000"), 3),
    ratio("Attaching beside 100 tabs, against 1", reins("attach100") / reins("attach1"), 1.5),
    under("Tool definitions", reins("tools.kb"), 12, "KB"),
    under("PSS after `Vec`", reins("vec.pss"), 30, "MB"),
  ];
}
