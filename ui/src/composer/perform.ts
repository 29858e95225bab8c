import { chooseFiles, dispatch, dispatchExtension } from "../backend";
import type { ExtensionsView, SessionView, SettingsView } from "../protocol";
import { routines } from "../routines/store.svelte";
import { exportSession } from "../sessions/export";
import { undo } from "../sessions/undo.svelte";
import { goToSession, offerModels, shell } from "../state/shell.svelte";
import type { Intent } from "./commands";

interface Context {
  session: SessionView;
  settings: SettingsView;
  extensions: ExtensionsView | null;
  /** The paths that go with a message. */
  attachments: string[];
  attach: (paths: string[]) => Promise<void>;
}

/** Rejects with a message for the user. */
export async function perform(
  intent: Intent,
  { session, settings, extensions, attachments, attach }: Context,
): Promise<unknown> {
  const sessionId = session.id;
  switch (intent.type) {
    case "message":
      return dispatch({ type: "send", sessionId, text: intent.text, attachments });
    case "open":
      return shell.open(intent.overlay);
    case "panel":
      return shell.openPanel(intent.tab);
    case "session":
      return goToSession(intent.sessionId);
    case "browser":
      return dispatch({ type: "setBrowser", enabled: intent.enabled, mode: settings.browser.mode });
    case "computer":
      return dispatch({ type: "setComputer", enabled: intent.enabled });
    case "mode":
      return dispatch({ type: "setMode", sessionId, mode: intent.mode });
    case "models":
      return offerModels(settings.model);
    case "model":
      return dispatch({ type: "switchModel", sessionId, model: intent.model });
    case "workspace":
      return dispatch({ type: "setWorkspace", path: intent.path });
    case "attach":
      return attach(intent.path === null ? await chooseFiles() : [intent.path]);
    case "spawn":
      if (intent.goal === null) return shell.askForGoal();
      return dispatch({ type: "spawn", sessionId, goal: intent.goal });
    case "agents":
      await dispatch({ type: "setSubagentSetting", setting: intent.setting });
      return shell.open("agents");
    case "routine":
      return routines.start(intent.name, settings.browser);
    case "record":
      return routines.record(intent.address);
    case "data":
      return shell.openData();
    case "stopChart":
      await dispatchExtension(intent);
      return shell.confirm(
        intent.id === null ? "No chart is live now." : `Chart ${intent.id} is no longer live.`,
      );
    case "trust":
      if (!extensions) throw new Error("Trust cannot be given while the config cannot be read.");
      return shell.reviewTrust();
    case "installLanguageServer":
    case "setLanguageServer":
      await dispatchExtension(intent);
      return shell.open("lsp");
    case "installDuckdb":
      if (!extensions?.duckdb && extensions?.duckdbInstall.state !== "running")
        await dispatchExtension(intent);
      return shell.open("duckdb");
    case "rename":
      requireStarted(session, intent.type);
      if (intent.title === null) return shell.ask("rename", session);
      return dispatch({ type: "renameSession", sessionId, title: intent.title });
    case "undo":
      requireStarted(session, intent.type);
      return undo.run(sessionId, intent.scope);
    case "export":
      requireStarted(session, intent.type);
      return exportSession(session, intent.format);
    case "delete":
      requireStarted(session, intent.type);
      return shell.ask("delete", session);
    case "mistake":
      throw new Error(intent.message);
  }
}

function requireStarted(session: SessionView, verb: string): void {
  if (session.title === "")
    throw new Error(`There is nothing to ${verb} yet: this session is empty.`);
}
