import { isBuiltin } from "node:module";
import path from "node:path";
import { isTestFile } from "../../../checkout/test-files.ts";
import { groupBy } from "../../../plans/group-by.ts";
import { plural } from "../../../prompts/markdown.ts";
import { distinct } from "../../tally.ts";
import type { Restriction } from "../forms/form.ts";
import { importEntries } from "../forms/pattern-entry.ts";
import { isWithin, selectorRule } from "../forms/selector-rule.ts";
import { isGlobal, type Node } from "../rule/helpers.ts";
import { kebab } from "../rule/names.ts";
import { wordsOf } from "../syntax/parse.ts";
import { attribute, select } from "../syntax/selector.ts";
import { evidenceOf, type Finding, type MiningContext, type Proposal, type Source } from "./source.ts";
import { fileSystem, wrappedGlobals, wrappedModules } from "./wrapped.ts";
import { extentOf, isServiceClient, LEAST, stemOf, type Subject } from "./wrapper-extent.ts";

const MOST_EXEMPT = 8;
/** A rule that reports nothing may pass over this many files. */
const MOST_EXCUSED = 2;

/** A module or global that nearly all code reaches through one file of the repository. */
export const wrappers: Source<string[]> = {
  name: "wrapper",
  read(file) {
    const rootOf = (node: Node): Node =>
      "object" in node ? rootOf(node.object) : "callee" in node ? rootOf(node.callee) : node;
    const used = Object.entries(wrappedGlobals).filter(
      ([name, { selector }]) =>
        file.text.includes(name) &&
        select(file, selector).some((node) => isGlobal(rootOf(node), wordsOf(name)[0] ?? "", file.context)),
    );
    return used.length > 0 ? used.map(([name]) => name) : undefined;
  },
  find(context, readings) {
    const files = context.tree.own.filter((file) => !isTestFile(file));
    const uses = files.flatMap((file) => {
      const packages = context.modules
        .facts(file)
        .imports.flatMap(({ modules: [name = ""] }) =>
          name.startsWith(".") || context.modules.resolve(file, name)
            ? []
            : name.replace(/^fs\/promises$/, "fs"),
        );
      return distinct([...(readings.get(file) ?? []), ...packages]).map((name) => ({ name, file }));
    });
    return [...groupBy(uses, ({ name }) => name)].flatMap(([name, here]) => {
      const subject = { name, users: here.map(({ file }) => file), role: roleOf(name) };
      // A logger need not write to the console.
      const candidates = (name === "console" ? files : subject.users).filter((file) =>
        subject.role.test(stemOf(file)),
      );
      const wrapped = candidates.map((file) => ({
        file,
        users: context.modules.importersOf(file).filter((user) => !isTestFile(user)),
      }));
      const [best] = wrapped.sort((a, b) => b.users.length - a.users.length);
      return best && best.users.length >= LEAST.users ? judge(subject, best, context) : [];
    });
  },
};

/** Any other package is wrapped by a file of its own name, such as `lib/dayjs.ts`. */
function roleOf(name: string): RegExp {
  const known = Object.hasOwn(wrappedGlobals, name) ? wrappedGlobals[name]?.role : wrappedModules.get(name);
  return (
    known ??
    new RegExp(
      isBuiltin(name) || !/^(@[^/]+\/)?[^/]+$/.test(name)
        ? "$^"
        : `^${path.posix.basename(name).replace(/\W/g, ".?")}$`,
      "i",
    )
  );
}

function judge(
  subject: Subject,
  wrapper: { file: string; users: string[] },
  context: MiningContext,
): Finding {
  const { tree, config } = context;
  const { name } = subject;
  const global = Object.hasOwn(wrappedGlobals, name) ? wrappedGlobals[name] : undefined;
  const [before, after] = [global?.before ?? `'${name}'`, `'./${wrapper.file}'`];
  const miss = (filter: string): Finding => ({ before, after, filter });
  if (
    (global ? config.restricts(wordsOf(name)) : config.restrictsModule(name)) ||
    (global?.stockRule && config.sets(global.stockRule))
  )
    return miss("the config has a setting for it already");

  if (name === "console" && offersOnlyClass(tree.text(wrapper.file)))
    return miss("the logger is handed to its users, so other places may have none");

  if (name === "console" && onlyInDevelopment.test(tree.text(wrapper.file)))
    return miss("the logger is silent in a release, so it would lose what these places report");

  const extent = extentOf(subject, wrapper, context);
  if (extent.folders.length === 0) return miss("direct use is common wherever the wrapper is used");
  if (extent.exempt.length > MOST_EXEMPT) return miss("too many folders do without the wrapper");
  const isForOneService = isServiceClient(subject.role, tree.text(wrapper.file));
  const message = isForOneService
    ? `Use ${wrapper.file} instead of ${name} to call its service. Never use it for another: it adds that service's settings.`
    : `Use ${wrapper.file} instead of ${name}, as the rest of this code does, so that what it adds applies here too.`;
  const mayMatch = (file: string): boolean => tree.text(file).includes(name);
  const rules = entriesOf(subject, wrapper.file, message, context).map(({ selector, form }) =>
    selectorRule(tree, { selectors: [selector], message, form, mayMatch }, extent),
  );
  // The last entry is exact. An earlier one is shorter, and serves where it reports as many places.
  const rule = rules.find(({ violations }) => violations.length === rules.at(-1)?.violations.length);
  const reported = distinct(rule?.violations.map(({ file }) => file) ?? []);
  if (!rule || reported.some((file) => !subject.users.includes(file) && global))
    return miss("the name also means something else");

  if (global?.listsItsUses && tree.select(wrapper.file, global.selector, "").length < rule.violations.length)
    return miss("most of them are read elsewhere, so this file is no wrapper");

  if (!reported.every((file) => offersWhatIsUsed(subject, wrapper.file, file, context)))
    return miss("the wrapper does not offer what these places use");

  const lacksMembers = (file: string): boolean =>
    membersUsed(name, file, context).some((member) => !wordsOf(tree.text(wrapper.file)).includes(member));
  // A wrapper of a large module covers a part of it.
  if (subject.role === fileSystem && reported.length > 0 && reported.every(lacksMembers))
    return miss("the wrapper does not offer what these places use");

  const users = wrapper.users.filter((file) => isWithin(extent, file)).length;
  const isInputOutput = Boolean(global) || (wrappedModules.has(name) && isBuiltin(name));
  if (reported.length === 0 && (isForOneService || !(isInputOutput && users >= 2 * LEAST.users)))
    return miss("nothing bypasses the wrapper");
  const excused = subject.users.filter(
    (file) => file !== wrapper.file && isWithin({ folders: extent.folders }, file),
  );
  if (reported.length === 0 && excused.length > MOST_EXCUSED)
    return miss("all who bypass the wrapper have a reason");
  const summary = `${plural(users, "file")} use \`${wrapper.file}\`, and ${reported.length || "none"} ${reported.length === 1 ? "uses" : "use"} \`${name}\` directly.`;
  const stock: Partial<Proposal> =
    name === "console" ? { form: { kind: "stock", rules: { "no-console": [] } } } : {};
  return {
    ...rule,
    ...stock,
    // History may show a part of the same convention, under one of these keys.
    keys: [`wrapper:${name}`, global ? `rewrite:${name}.` : `specifier:${name}`],
    names: [name === "console" ? "no-console" : kebab("no direct", name)],
    before,
    after,
    evidence: evidenceOf(summary, users, { definition: { file: wrapper.file, line: 1 } }),
    showsBugs: false,
    examples: [],
    score: (reported.length === 0 ? 2 : 7) + (4 * users) / (users + reported.length) + Math.log10(users),
  };
}

const onlyInDevelopment = /\bif \(!?(__DEBUG__|__DEV__|isDev\w*|import\.meta\.env\.DEV)\b/;

/** Whether importing a file gives a class, and nothing that is ready to use. */
const offersOnlyClass = (text: string): boolean =>
  /\b(export (default )?|exports = )class\b/.test(text) &&
  !/\bstatic \w+ ?[(=]|\bexport (const|let|function|default (?!class)|\{)/.test(text);

function membersUsed(name: string, file: string, { tree, modules }: MiningContext): string[] {
  const imported = modules.facts(file).imports.filter((one) => one.modules[0] === name && one.name !== "*");
  return [...imported.map((one) => one.name), ...(tree.text(file).match(/(?<=\bfs\w*\.)\w+(?=\()/g) ?? [])];
}

/** Whether a file could take from the wrapper what it takes directly. */
function offersWhatIsUsed(
  { name }: Subject,
  wrapper: string,
  file: string,
  { tree, modules }: MiningContext,
): boolean {
  const text = tree.text(wrapper);
  if (name === "process.env") {
    const variables = tree.text(file).match(/(?<=process\.env\.)(?!NODE_ENV|NEXT_)\w+/g) ?? [];
    return variables.every((variable) => new RegExp(`(?<![\\w.])${variable}\\b`).test(text));
  }
  if (name.endsWith("Storage")) {
    // Under a key that the wrapper has changed, what is stored today would be lost.
    const changesKeys = /Item\(\s*(`|[^,)]*[+(])/.test(text);
    const members = tree.text(file).match(new RegExp(`(?<=\\b${name}\\.)\\w+`, "g")) ?? [];
    return !changesKeys && members.every((member) => text.includes(`.${member}`));
  }
  if (Object.hasOwn(wrappedGlobals, name) || wrappedModules.has(name)) return true;
  const { exports, reexports } = modules.facts(wrapper);
  const offered = [...exports, ...reexports].map((one) => one.name);
  if (/\bexport default\b|\bmodule\.exports =/.test(text) || offered.includes(name)) offered.push("*");
  return modules.facts(file).imports.every((one) => one.modules[0] !== name || offered.includes(one.name));
}

function entriesOf(
  { name, users }: Subject,
  wrapper: string,
  message: string,
  { modules }: MiningContext,
): { selector: string; form?: Restriction }[] {
  const global = Object.hasOwn(wrappedGlobals, name) && wrappedGlobals[name];
  if (global) {
    const form: Restriction = { kind: "config", rule: "no-restricted-globals", entries: [{ name, message }] };
    return [{ selector: global.selector, form: name.includes(".") ? undefined : form }];
  }
  const importsOf = (file: string) =>
    modules.facts(file).imports.filter(({ modules: [module] }) => module === name);
  const wrapped = distinct(importsOf(wrapper).map((one) => one.name));
  const takesMore = users.some((file) => importsOf(file).some((one) => !wrapped.includes(one.name)));
  if (wrappedModules.has(name) || !takesMore) {
    const family = name === "fs" ? ["fs", "fs/promises"] : [name];
    return importEntries(
      family.flatMap((one) => (isBuiltin(one) ? [one, `node:${one}`] : one)),
      message,
    );
  }
  // The wrapper stands for only those exports that it takes.
  const declaration = `ImportDeclaration${attribute("source.value", name)}[importKind!='type']`;
  const specifier = wrapped.includes("*")
    ? "ImportDefaultSpecifier"
    : `ImportSpecifier${attribute("imported.name", ...wrapped)}[importKind!='type']`;
  return [{ selector: `${declaration} > ${specifier}` }];
}
