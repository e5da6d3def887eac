import { isTypeScriptFile } from "../../../checkout/source-files.ts";
import { isTestFile } from "../../../checkout/test-files.ts";
import { groupBy } from "../../../plans/group-by.ts";
import { distinct } from "../../tally.ts";
import { areaOf } from "../filters/scope.ts";
import { leastScore } from "../filters/thresholds.ts";
import { importEntries } from "../forms/pattern-entry.ts";
import { selectorRule, type SelectorRule } from "../forms/selector-rule.ts";
import { kebab } from "../rule/names.ts";
import { nodeProtocol } from "./node-protocol.ts";
import { evidenceOf, type Finding, type MiningContext, type Source } from "./source.ts";

/** A way of importing the repository's own code. */
interface Style {
  file: string;
  /** As its users write it. */
  specifier: string;
  kind: "index" | "self" | "alias" | "plain";
}

/** A folder nearly never uses a style that has at most this many of at least that many imports. */
const RARE = { uses: 8, share: 0.02, among: 50 };
const LEAST_SLIPS = 4;

/** Imports that a folder nearly never makes: of its own package or an index, by an alias, or without `node:`. */
export const boundaries: Source<string[]> = {
  name: "boundary",
  // An import of types makes no cycle.
  read: ({ program }) =>
    program.body.flatMap((node) =>
      node.type === "ImportDeclaration" && !(node.importKind === "type" && node.source.value.startsWith("."))
        ? node.source.value
        : [],
    ),
  find(context, readings) {
    const imports = [...readings]
      .filter(([file]) => !isTestFile(file))
      .flatMap(([file, specifiers]) =>
        specifiers.flatMap((specifier) => {
          const kind = kindOf(file, specifier, context);
          return kind ? { file, specifier, kind } : [];
        }),
      );
    const rare = [...groupBy(imports, ({ file }) => areaOf(file))].flatMap(([area, all]) =>
      all.length < RARE.among
        ? []
        : [...groupBy(all, ({ kind }) => kind)].flatMap(([label, uses]) =>
            label !== "plain" && uses.length < all.length / 10 ? judge(area, label, uses, all, context) : [],
          ),
    );
    return [...rare, ...nodeProtocol(context)];
  },
};

/** Undefined for code that lies elsewhere. */
function kindOf(file: string, specifier: string, context: MiningContext): Style["kind"] | undefined {
  const { modules } = context;
  if (specifier.startsWith("."))
    return /^\.\.(\/\.\.)*\/?$/.test(specifier) && !definesAll(file, specifier, context) ? "index" : "plain";
  if (specifier === modules.packageOf(file)) return "self";
  // An alias is the natural way to another part of the repository.
  const target = modules.resolve(file, specifier);
  return target && areaOf(target) === areaOf(file) ? "alias" : undefined;
}

/** Whether the imported file itself defines what is taken from it, so that there is no better one to import. */
function definesAll(file: string, specifier: string, { tree, modules }: MiningContext): boolean {
  const target = modules.resolve(file, specifier);
  const defined = target ? modules.facts(target).exports.map(({ name }) => name) : [];
  if (target) defined.push(...(tree.text(target).match(/(?<=\bexport (type|interface|enum) )\w+/g) ?? []));
  const taken = modules.facts(file).imports.filter(({ source }) => modules.resolve("", source) === target);
  return target !== undefined && taken.every(({ name }) => name === "*" || defined.includes(name));
}

function judge(
  area: string,
  label: string,
  uses: Style[],
  all: Style[],
  { tree, config, history }: MiningContext,
): Finding {
  const specifiers = distinct(uses.map(({ specifier }) => specifier)).sort();
  const prefixes = distinct(specifiers.map((specifier) => specifier.replace(/\/.*/, "")));
  const before = label === "alias" ? `'${prefixes[0]}/$path'` : `'${specifiers[0]}'`;
  const after = "'./$file'";
  if (uses.length > RARE.uses || uses.length > RARE.share * all.length)
    return {
      before,
      after,
      filter: `${uses.length} of ${all.length} imports in ${area} are too many to be slips`,
    };
  // An alias is only style, and an index mostly harmless, so a rare use calls for a fix more than for a rule.
  const score = label === "self" ? 12 : uses.length < LEAST_SLIPS ? 4 : label === "index" ? 11 : 7;
  if (score < leastScore(history.commits))
    return { before, after, filter: "so few slips in a history this long need no rule" };
  const message =
    label === "alias"
      ? `Imports in ${area} are relative. Use a relative path here too.`
      : `This imports the ${label === "self" ? "package" : "index"} that holds this file, which invites a cycle. Import the file that defines it.`;
  if (config.text.includes(message.slice(0, 40)))
    return { before, after, filter: "the config has this entry already" };

  const starts = prefixes.map((prefix) =>
    prefix.replace(/\W/g, (mark) => (/[@~#-]/.test(mark) ? mark : `\\${mark}`)),
  );
  // Only the second entry passes over imports of types.
  const importsTypes = label === "index" && uses.some(({ file }) => isTypeScriptFile(file));
  const { selector, form } =
    label === "alias"
      ? { selector: `ImportDeclaration[source.value=/^(${starts.join("|")})(\\x2F|$)/]`, form: undefined }
      : importEntries(specifiers, message)[importsTypes ? 1 : 0];
  const mayMatch: SelectorRule["mayMatch"] = (file) =>
    specifiers.some((specifier) => tree.text(file).includes(specifier));
  const exempt = distinct(
    all.flatMap(({ file, specifier, kind }) =>
      kind === "plain" && specifiers.includes(specifier) ? file : [],
    ),
  ).map((path) => ({ path, reason: "the index defines what it takes" }));
  const rule = selectorRule(
    tree,
    { selectors: [selector], form, message, mayMatch },
    { folders: [area], exempt },
  );
  if (rule.violations.length === 0)
    return { before, after, filter: "disable comments cover all that it reports" };
  const summary = `Only ${uses.length} of the ${all.length} imports of the repository's own code in \`${area || "./"}\` do this.`;
  return {
    ...rule,
    keys: [`boundary:${label}:${area}`],
    names: [`no-${label}-import`, kebab("no", label, "import in", area)],
    before,
    after,
    evidence: evidenceOf(summary, all.length - uses.length),
    showsBugs: false,
    examples: [],
    score,
  };
}
