import { setTimeout as pause } from "node:timers/promises";
import { newConversation } from "../support/model/index.js";

/** Every request holds all the earlier pictures, which would be timed along with the next. */
export async function startAfresh({ app, agent, model, begin }) {
  await agent.finish("Done.");
  await app.send("/new");
  model.add(newConversation);
  // Reins takes no message while it could be an echo of its own input.
  await pause(400);
  await begin();
}
