import path from "node:path";
import type { Settings } from "../plans/settings/settings.ts";
import { readTextIfPresent } from "./text-file.ts";

export const settingsPath = ".github/eslint-factory.json";

/** Settings come from the working tree, so that an edit can be tried before it is committed. */
export async function readSettings(root: string): Promise<Settings> {
  const text = await readTextIfPresent(path.join(root, settingsPath));
  return text === undefined ? {} : settingsFrom(text);
}

/** `owner` is the repository that the text came from, when it is not the current one. */
export async function settingsFrom(text: string, owner?: string): Promise<Settings> {
  // Loaded late: the validator costs more than a cached scan.
  const [{ parseSettings }, { Settings }] = await Promise.all([
    import("../plans/settings/parse.ts"),
    import("../plans/settings/settings.ts"),
  ]);
  return parseSettings(owner ? `${settingsPath} of ${owner}` : settingsPath, text, Settings);
}
