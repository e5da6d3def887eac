import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import path from "node:path";
import { applyEdits, modify } from "jsonc-parser";
import type * as Prettier from "prettier";
import { packageFile } from "../checkout/package-files.ts";
import { settingsPath } from "../checkout/settings.ts";
import { readTextIfPresent } from "../checkout/text-file.ts";
import { queueSettingsPath } from "../factory/queue/settings.ts";
import type { Mode } from "../plans/repository.ts";
import { changeTo, type FileChange } from "./changes.ts";
import { readWorkflows, shippedSource } from "./declarations.ts";
import { checkNameIsFree } from "./ownership.ts";
import { sourcePath } from "./source.ts";

/** The files that a user goes on to edit, where they are missing. It writes nothing. */
export async function planStarterFiles(root: string): Promise<FileChange[]> {
  const { dispatchers, workers } = await readWorkflows(root);
  const listed = dispatchers.flatMap(({ declaration }) => declaration.workers);
  const wanted = [...dispatchers, ...workers.filter(({ declaration }) => listed.includes(declaration))];

  const changes = [await starter(root, queueSettingsPath, await queueDefaults(root))];
  for (const { source } of wanted.filter(({ shipped }) => shipped)) {
    await checkNameIsFree(root, source.name);
    changes.push(await starter(root, sourcePath(source.name), await shippedSource(source.name)));
  }
  return changes;
}

/** The settings with this mode. Their other keys, and their comments, stay as they are. */
export async function planMode(root: string, mode: Mode): Promise<FileChange> {
  const text = (await readTextIfPresent(path.join(root, settingsPath))) ?? '{ "version": 1 }\n';
  const indent = await indentOf(root);
  const formattingOptions = { insertSpaces: indent !== "\t", tabSize: indent.length };
  const edited = applyEdits(
    text,
    modify(text, ["control-plane", "defaults", "mode"], mode, { formattingOptions }),
  );
  return changeTo(root, settingsPath, await inOwnStyle(root, settingsPath, edited));
}

export async function starter(root: string, file: string, text: string): Promise<FileChange> {
  return changeTo(root, file, await inOwnStyle(root, file, text), () => true);
}

async function queueDefaults(root: string): Promise<string> {
  const defaults: unknown = JSON.parse(await readFile(packageFile("aw.json"), "utf8"));
  return `${JSON.stringify(defaults, undefined, await indentOf(root))}\n`;
}

async function indentOf(root: string): Promise<string> {
  const manifest = await readTextIfPresent(path.join(root, "package.json"));
  return /^(\t| +)"/m.exec(manifest ?? "")?.[1] ?? "  ";
}

/** As the repository's own Prettier would have it, so that its format check still passes. */
async function inOwnStyle(root: string, file: string, text: string): Promise<Buffer> {
  const filepath = path.join(root, file);
  try {
    const prettier = createRequire(path.join(root, "package.json"))("prettier") as typeof Prettier;
    const options = await prettier.resolveConfig(filepath, { editorconfig: true });
    return Buffer.from(await prettier.format(text, { ...options, filepath }));
  } catch {
    // Without a Prettier that works, there is no such check to pass.
    return Buffer.from(text);
  }
}
