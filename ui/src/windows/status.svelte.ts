import { messageOf, watchStatus } from "../backend";
import type { Status } from "../protocol";

/** Follows the app's status for as long as the window lives. */
export class StatusFeed {
  current: Status | null = $state.raw(null);
  error: string | null = $state(null);

  constructor() {
    watchStatus((status) => (this.current = status)).catch((rejection: unknown) => {
      this.error = messageOf(rejection);
    });
  }
}
