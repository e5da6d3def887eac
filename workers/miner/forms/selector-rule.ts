import { hasTestName, isTestFile } from "../../../checkout/test-files.ts";
import { distinct } from "../../tally.ts";
import type { Scope } from "../convention.ts";
import { globFor, isIn } from "../filters/scope.ts";
import { quoted } from "../rule/match.ts";
import { restrictedSyntax, type Restriction } from "./form.ts";
import type { Proposal } from "../sources/source.ts";
import { foldersOf } from "../tree/files.ts";
import type { Tree } from "../tree/tree.ts";

/** Where a rule is meant to hold. */
export interface Extent {
  /** Each ends in a slash. By default the whole repository. */
  folders?: string[];
  /** Each with its dot. By default all. */
  extensions?: string[];
  /** Whether tests must keep it too. */
  coversTests?: boolean;
  exempt?: Scope["exempt"];
}

export const isWithin = ({ folders, extensions, coversTests, exempt = [] }: Extent, file: string): boolean =>
  (folders?.some((folder) => isIn(folder, file)) ?? true) &&
  (extensions?.some((extension) => file.endsWith(extension)) ?? true) &&
  (coversTests || !isTestFile(file)) &&
  !exempt.some(({ path }) => path === file || (path.endsWith("/") && file.startsWith(path)));

/** The scope of an extent. Of what lies outside it, only that is listed which the rule would report. */
export function scopeOf(tree: Tree, extent: Extent, reports: (file: string) => boolean): Scope {
  const inFolders = (file: string): boolean => isWithin({ ...extent, coversTests: true }, file);
  const tests = tree.own.filter((file) => inFolders(file) && !isWithin(extent, file) && reports(file));
  const isInFolder = (file: string): string | undefined => foldersOf(file).find(isTestFile);
  const testPaths = tests.flatMap((file) => isInFolder(file) ?? (hasTestName(file) ? [] : file));
  const foreign = tree.foreign([], (file) => inFolders(file) && !tree.isIgnored(file) && reports(file));
  const own = tree.own.filter(inFolders);
  return {
    files: (extent.folders ?? [undefined]).flatMap((folder) => globFor(folder, own)),
    exempt: [
      ...(extent.exempt ?? []),
      ...distinct(testPaths).map((path) => ({ path, reason: "tests" })),
      ...foreign.map((path) => ({ path, reason: "generated or vendored" })),
    ],
    exemptsTests: tests.some((file) => !isInFolder(file) && hasTestName(file)),
  };
}

export interface SelectorRule {
  selectors: string[];
  /** False where a file is known to have no match, so that it need not be parsed. */
  mayMatch(file: string): boolean;
  message: string;
  /** A shorter entry that reports the same places. */
  form?: Restriction;
  /** The rule that disable comments would name, if it is not the entry's. */
  ruleId?: string;
}

/** The parts of a proposal that follow from its selectors. */
export function selectorRule(
  tree: Tree,
  {
    selectors,
    mayMatch,
    message,
    form = restrictedSyntax(selectors, message),
    ruleId = form.rule,
  }: SelectorRule,
  extent: Extent,
): Pick<Proposal, "form" | "message" | "moduleText" | "scope" | "violations" | "exampleFile"> {
  const sitesIn = (file: string) => (mayMatch(file) ? tree.select(file, selectors.join(", "), ruleId) : []);
  const scope = scopeOf(tree, extent, (file) => sitesIn(file).length > 0);
  const files = tree.own.filter((file) => isWithin(extent, file));
  const violations = files.flatMap(sitesIn);
  const exampleFile = violations[0]?.file ?? files[0] ?? "";
  const moduleText = (): string => selectorModule(selectors.join(", "), message, scope);
  return { form, message, scope, violations, exampleFile, moduleText };
}

/** An entry as a module, for `mine --out`. */
export function selectorModule(selector: string, message: string, { exempt, exemptsTests }: Scope): string {
  const paths = exempt.map(
    ({ path }) => `/${path.replace(/[$^.*+?()[\]{}|\\]/g, "\\$&")}${path.endsWith("/") ? "" : "$"}`,
  );
  const skipped = [...paths, ...(exemptsTests ? ["/__tests?__/|[.-](test|spec)(-d)?\\.\\w+$"] : [])];
  return `${skipped.length > 0 ? `const EXEMPT = ${new RegExp(skipped.join("|"))};\n` : ""}
    /** @type {import("eslint").Rule.RuleModule} */
    export default {
      meta: { type: "problem", schema: [], messages: { violation: ${quoted(message)} } },
      create(context) {
        ${skipped.length > 0 ? 'if (EXEMPT.test(`/${context.filename.replaceAll("\\\\", "/")}`)) return {};' : ""}
        return {
          ${quoted(selector)}(node) { context.report({ node, messageId: "violation" }); },
        };
      },
    };`;
}
