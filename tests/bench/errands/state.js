import { tmpdir } from "node:os";
import { join, resolve } from "node:path";

/** Each driver has a folder of its own, so that three players can work at once. */
export function stateOf(driver) {
  const root = process.env.REINS_BENCH_PLAY ?? join(tmpdir(), "reins-bench-errands");
  const folder = resolve(root, driver);
  return {
    folder,
    daemon: join(folder, "daemon.json"),
    log: join(folder, "daemon.log"),
    begun: (errand) => join(folder, `${errand}.begun`),
  };
}
