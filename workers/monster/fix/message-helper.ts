import { existsSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import type { Engine } from "../../../checkout/scan/engine.ts";
import { relativePath } from "../../../checkout/scan/places.ts";
import { isTestFile } from "../../../checkout/test-files.ts";
import { sameProgramAs } from "../proof/same-program.ts";
import { readText, type TrackedFiles } from "../proof/tracked-files.ts";
import { layoutAt } from "../repairs/layout.ts";
import { MESSAGE_HELPER } from "../repairs/types/caught-message.ts";
import { readConfig, type ProjectConfigs } from "../types/configs.ts";
import { compilerPath } from "../types/project.ts";
import { formatterOf } from "./formatter.ts";
import type { Version } from "./job.ts";
import type { Workspace } from "./workspace.ts";

const CODE = `/** The message of a caught value, which need not be an Error. */
export function ${MESSAGE_HELPER}(error: unknown): string | undefined {
  if (typeof error === "object" && error !== null && "message" in error) {
    return typeof error.message === "string" ? error.message : undefined;
  }
  return undefined;
}
`;
/** Fewer places are not worth a file. */
const FEWEST_CATCHES = 3;
const importing = new RegExp(`import \\{\\s*${MESSAGE_HELPER},?\\s*\\}`);
const ownHelper =
  /\b(export (default )?(const|function) |import [\w\s{,]*\b)(e|(get|to|extract|format|read)E)rr(or)?(To)?(Message|Msg|Text)\b/;

export interface NewHelper {
  file: string;
  /** A file beside it, whose style it follows. */
  model: string;
}

/** The package's file that holds just the helper, as an earlier fix wrote it. */
export function existingHelper(tracked: TrackedFiles, folder: string): string | undefined {
  const isHelper = ([file, text]: [string, string]): boolean =>
    text.includes(`function ${MESSAGE_HELPER}(`) &&
    tracked.packageOf(file) === folder &&
    sameProgramAs(file, CODE)(text);
  return tracked.sources().find(isHelper)?.[0];
}

/** Writes the helper beside a package's utilities and adds it to their project, unless the team has one of its own. */
export function writeHelper(
  tracked: TrackedFiles,
  configs: ProjectConfigs,
  folder: string,
  files: readonly string[],
): NewHelper | undefined {
  // A script that imports nothing of the repository's will not import the helper either.
  const mayImport = (file: string): boolean =>
    file.endsWith("x") || /\bfrom ["']([.~#$]|@\/|(src|lib|utils?|helpers)\/)/.test(readText(file));
  const catches = files
    .filter(mayImport)
    .flatMap(
      (file) => readText(file).match(/\bcatch\W+(\w+): any\b(?=[^]{0,400}?\b\1\??\.message\b)/g) ?? [],
    );
  const sources = tracked.sources().filter(([file]) => tracked.packageOf(file) === folder);
  if (catches.length < FEWEST_CATCHES || sources.some(([, text]) => ownHelper.test(text))) return undefined;
  const isUtility = (file: string): boolean =>
    /(^|\/)(lib|utils?|helpers)\/[\w-]+\.ts$/.test(relativePath(folder, file)) &&
    !isTestFile(relativePath(folder, file)) &&
    configs.listing(file) !== undefined;
  const depthOf = (file: string): number => file.split(path.sep).length;
  const usesOf = (file: string): number =>
    sources.filter(([, text]) => text.includes(`/${path.basename(path.dirname(file))}/`)).length;
  const [[model, text] = []] = sources
    .filter(([file]) => isUtility(file))
    .map(([file, own]) => [file, own, usesOf(file)] as const)
    .sort(([a, one, m], [b, other, n]) => depthOf(a) - depthOf(b) || n - m || other.length - one.length);
  if (!model || !text) return undefined;
  const stem = ["errors", "error-message"]
    .map((name) => path.join(path.dirname(model), name))
    .find((each) => !tracked.all.some((other) => isNamed(other, each)));
  if (!stem || existsSync(`${stem}.ts`)) return undefined;

  const { newline, step } = layoutAt(text, 0);
  const count = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  const code = CODE.replaceAll("  ", step)
    .replaceAll('"', count(/'/g) > count(/"/g) ? "'" : '"')
    .replaceAll(";", /;\s*$/m.test(text) ? ";" : "")
    .replaceAll("\n", newline);
  const file = `${stem}.ts`;
  writeFileSync(file, code);
  const config = configs.listing(model);
  if (!config || !readConfig(config.file)?.lists(file)) return void rmSync(file);
  config.parsed.fileNames.push(compilerPath(file));
  return { file, model };
}

/** Some file systems ignore case, and an import names neither an extension nor an `index`. */
const isNamed = (file: string, stem: string): boolean =>
  file.toLowerCase().startsWith(stem.toLowerCase()) && /^[./\\]/.test(file.slice(stem.length));

/** Formats a new helper, and tells whether ESLint and the compiler then have nothing against it. */
export async function isAcceptable(
  { file, model }: NewHelper,
  workspace: Workspace,
  engine: Engine,
): Promise<boolean> {
  if ((await engine.findFiles([file])).length === 0) return false;
  const format = await formatterOf(await workspace.lint(model, []));
  workspace.write(file, await format(workspace.read(file)));
  const { output } = engine.lint(file, workspace.read(file), { fix: () => true });
  if (sameProgramAs(file, CODE)(output)) workspace.write(file, output);
  const { messages, project } = await workspace.lint(file);
  return messages.length === 0 && project?.service.getSemanticDiagnostics(compilerPath(file)).length === 0;
}

/** The helper joins the first commit that calls it. If none does, it goes again. */
export function versionOfHelper(
  { file }: NewHelper,
  workspace: Workspace,
  versions: readonly Version[],
): Version[] {
  const calls = ({ text }: Version): boolean => importing.test(text);
  const [first] = versions.filter(calls).sort((a, b) => a.stage - b.stage);
  if (!first) rmSync(file, { force: true });
  const name = relativePath(workspace.tracked.root, file);
  const edits = (first?.edits ?? []).slice(0, 1).map((edit) => ({ ...edit, line: 1, followUp: true }));
  return first ? [{ ...first, file: name, text: workspace.saved(file), edits, errors: {} }] : [];
}
