import { isUtf8 } from "node:buffer";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import path from "node:path";
import { parseArgs } from "node:util";
import type { Repository } from "../../../checkout/repository.ts";
import { findConfig } from "../../../checkout/scan/installation.ts";
import type { Scan } from "../../../checkout/scan/result.ts";
import { lintRoots, rootOf } from "../../../checkout/scan/roots.ts";
import { FactoryError } from "../../../plans/errors.ts";
import { isProtectedPath } from "../../../plans/protected-paths.ts";
import type { Settings } from "../../../plans/settings/settings.ts";
import { render } from "../../../prompts/render.ts";
import { addBlock } from "../../eslint-config/add-block.ts";
import { isEslintrc, type ConfigFile } from "../../eslint-config/block.ts";
import { extendRule } from "../../eslint-config/extend-rule.ts";
import { addLocalRule, prefixFor } from "../../eslint-config/local-rule.ts";
import { formatCode, prettierSettings, styleOf } from "../../eslint-config/style.ts";
import { keepFormatted } from "../../formatting/keep-formatted.ts";
import { listKeyOf } from "../forms/form.ts";
import type { MinedRule } from "../mine.ts";
import { helpersFile } from "../rule/helper-source.ts";
import { summarise } from "../summary.ts";
import type { Files } from "../tree/files.ts";
import { layoutOf, specifierFor } from "./layout.ts";
import { placeRule, type Placement } from "./placement.ts";
import { testSource } from "./test-source.ts";
import { tidy } from "./tidy.ts";

/** A scratch copy of the commit, and what is known of it before any rule is added. */
export interface Workspace {
  copy: Repository;
  commit: string;
  files: Files;
  base: Scan;
  settings: Settings;
  progress(message: string): void;
}

/** A mined rule whose files have been written to the scratch copy. */
export interface StagedRule {
  ruleIds: string[];
  config: string;
  /** Present for a module. */
  written?: { ruleFile: string; testFile: string };
  /** The files that were added or changed. */
  paths: string[];
  /** Rules of the repository that are switched off in the new files. */
  silenced: string[];
}

/** The rule passes over `excused` files. Returns the reason if it cannot be added. */
export async function stageRule(
  workspace: Workspace,
  mined: MinedRule,
  excused: string[] = [],
): Promise<StagedRule | string> {
  const { copy, base, files, settings } = workspace;
  const found = await configFor(workspace, mined);
  if (!found || isProtectedPath(found.config.file)) return "It has no place in the ESLint config.";
  const { config, linted } = found;
  const placement = placeRule(mined, base, linted, excused);
  if (typeof placement === "string") return placement;

  const module =
    mined.form.kind === "module" ? await moduleFor(workspace, mined, config, placement) : undefined;
  if (typeof module === "string") return module;
  const contents = module?.contents ?? { [config.file]: await withEntries(config, mined, placement, files) };
  if (contents[config.file] === undefined) return `${config.file} exports no config that can be extended.`;
  for (const [file, text = ""] of Object.entries(contents)) {
    await mkdir(path.dirname(path.join(copy.root, file)), { recursive: true });
    await writeFile(path.join(copy.root, file), text);
  }
  const paths = Object.keys(contents);
  await keepFormatted(copy, settings.scan, paths);
  // Autofixes in a file that has findings already would be changes that nobody asked for.
  const clean = paths.filter(
    (file) =>
      (file in base.linted || file !== config.file) && !base.diagnostics.some((one) => one.file === file),
  );
  const silenced = clean.length > 0 ? await tidy(copy, settings.scan, clean, config.file) : [];
  return {
    ruleIds: module?.ruleIds ?? placement.ruleIds,
    written: module?.written,
    config: config.file,
    paths,
    silenced,
  };
}

/** The config of the rule's first violation that is linted, and the files that it governs. */
async function configFor(
  { copy, base, settings }: Workspace,
  { violations, exampleFile }: MinedRule,
): Promise<{ config: ConfigFile; linted: string[] } | undefined> {
  const roots = await lintRoots(copy, settings.scan);
  const all = Object.keys(base.linted);
  const target = violations.find(({ file }) => file in base.linted)?.file ?? exampleFile;
  const root = rootOf(roots, target) ?? roots[0];
  if (!root) return undefined;
  const folder = path.join(copy.root, root.directory);
  const options = { config: { type: "string", short: "c" } } as const;
  const named = parseArgs({ args: [...root.flags], options, strict: false }).values.config;
  const place = typeof named === "string" ? path.resolve(folder, named) : findConfig(folder)?.file;
  const file = place && path.relative(copy.root, place).replaceAll(path.sep, "/");
  if (!place || !file || file.startsWith("../")) return undefined;
  const bytes = await readFile(place);
  if (!isUtf8(bytes)) {
    const message = `${file} is not encoded as UTF-8 (it may be Latin-1), so adding a rule would garble it.`;
    throw new FactoryError("bad_encoding", message, "Save it as UTF-8, as Node reads it, and commit it.");
  }
  const home = named ? root.directory : path.posix.dirname(file);
  const linted = all.filter((one) => home === "." || one.startsWith(`${home}/`));
  return { config: { file, text: String(bytes), base: home }, linted };
}

async function withEntries(
  config: ConfigFile,
  { form, name, message }: MinedRule,
  { blocks, present }: Placement,
  files: Files,
): Promise<string | undefined> {
  const stated = prettierSettings(files);
  const extension = form.kind === "config" &&
    present && { rule: form.rule, key: listKeyOf(form, present), options: form.entries };
  const extended = extension && (await extendRule(config, extension, stated));
  if (extended) return extended;
  // `no-console` has no message of its own in which to name the logger.
  const comment = name === "no-console" ? message.replace(/,.*/, ".") : undefined;
  let text: string | undefined = config.text;
  for (const block of blocks) text &&= await addBlock({ ...config, text }, { comment, ...block }, stated);
  return text;
}

async function moduleFor(
  { copy, files, base, settings }: Workspace,
  mined: MinedRule,
  config: ConfigFile,
  { blocks: [block] }: Placement,
): Promise<
  (Pick<StagedRule, "ruleIds" | "written"> & { contents: Record<string, string | undefined> }) | string
> {
  if (isEslintrc(config.file)) return "It needs a module, which an eslintrc cannot load.";
  const { name, moduleText, examples } = mined;
  const layout = layoutOf(name, files, config.file, settings.miner?.["rule-folder"]);
  const { ruleFile, testFile, docsFile, sharedFile, dialect } = layout;
  if (!moduleText || files.has(ruleFile) || isProtectedPath(ruleFile))
    return `${ruleFile} cannot be written.`;

  const style = styleOf(files);
  const ruleId = `${prefixFor(config.text)}/${name}`;
  const rule = moduleText(dialect, specifierFor(ruleFile, sharedFile));
  const shared = helpersFile(rule, dialect, files.get(sharedFile));
  const eslintMajor = parseInt(base.roots[0]?.eslintVersion ?? "9");
  const loaded = { name, source: specifierFor(config.file, ruleFile) };
  const contents = {
    [config.file]: await addLocalRule(
      config,
      loaded,
      { ...block, rules: { [ruleId]: "warn" } },
      prettierSettings(files),
    ),
    [ruleFile]: await formatCode(ruleFile, rule, style),
    ...(shared !== (files.get(sharedFile) ?? "") && {
      [sharedFile]: await formatCode(sharedFile, shared, style),
    }),
    [testFile]: await formatCode(testFile, testSource(copy.root, mined, layout, eslintMajor), style),
    [docsFile]: `${render("miner/rule-docs", { ...summarise(mined), example: examples[0] })}\n`,
  };
  return { contents, ruleIds: [ruleId], written: { ruleFile, testFile } };
}
