import { readObjects } from "../../../checkout/blobs.ts";
import { ruleOf, type Diagnostic } from "../../../checkout/scan/result.ts";
import { groupBy } from "../../../plans/group-by.ts";
import type { MissionContext } from "../../mission.ts";
import { isCommented, type Debt } from "../debt.ts";
import { commonJsAmong } from "./common-js.ts";
import { isAdvice, mayBreak } from "../ranking.ts";
import { dueToUnbuilt } from "./unbuilt.ts";

type Test = (finding: Diagnostic, rule: { id: string; advises: boolean; mayBreak: boolean }) => boolean;

/** Each with why the code works as it is. */
const kinds: [reason: string, applies: Test][] = [
  ["advice on speed or hot reloading", (_, { advises }) => advises],
  // Such a file is mostly as a template or the tool's manual wrote it.
  [
    "style in a tool's config",
    ({ file }, rule) => !rule.mayBreak && /^(?!(.*\/)?src\/).*\.config\.[cm]?[jt]s$/.test(file),
  ],
  [
    "marked as unused with `_`",
    ({ message }, { id }) => id.endsWith("no-unused-vars") && message.startsWith("'_"),
  ],
  // The React Compiler says this of an effect that calls a function below it. `exhaustive-deps` tells of any stale value.
  [
    "only the order of declarations",
    ({ message }, { id }) => id === "react-hooks/immutability" && message.includes("before it is declared"),
  ],
  // typescript-eslint has these words for what the compiler could not find, such as a client that is generated.
  [
    "a type is missing here",
    ({ message }, { id }) =>
      /\/no-(unsafe|redundant)-/.test(id) && /error[`']? type|not be resolved/.test(message),
  ],
  // Its autofix changes no code, so only the type check can have refused it.
  ["the compiler may need it", (_, { id }) => id.endsWith("/no-unnecessary-type-assertion")],
];

/** The findings that a fix may take, but that are not worth a person's time unless they asked for the rule, each with why. */
export async function findHarmless(
  { source, commit }: Pick<MissionContext, "source" | "commit">,
  { scan, groups }: Debt,
  askedFor: readonly string[],
): Promise<Map<Diagnostic, string>> {
  const harmless = new Map<Diagnostic, string>();
  const lists: Diagnostic[] = [];
  const requires: Diagnostic[] = [];
  const others: Diagnostic[] = [];
  for (const { rule, findings } of groups.values()) {
    if (askedFor.includes(rule)) continue;
    const facts = { id: rule, advises: isAdvice(scan, rule), mayBreak: mayBreak(scan, rule) };
    for (const finding of findings.filter((one) => !isCommented(one))) {
      const [reason] = kinds.find(([, applies]) => applies(finding, facts)) ?? [];
      if (reason) harmless.set(finding, reason);
      else if (isAboutDependencyList(finding)) lists.push(finding);
      else if (/\/no-(require-imports|var-requires)$/.test(rule)) requires.push(finding);
      else others.push(finding);
    }
  }
  for (const finding of await dueToUnbuilt(source.root, scan, others))
    harmless.set(finding, "a package that it uses is not built here");
  const scripts = await commonJsAmong(source.root, commit, [...new Set(requires.map(({ file }) => file))]);
  for (const finding of requires) if (scripts.has(finding.file)) harmless.set(finding, "CommonJS scripts");
  if (lists.length === 0) return harmless;

  const { unlistedValues } = await import("./hook-dependencies.ts");
  const byFile = [...groupBy(lists, ({ file }) => file)];
  const texts = await readObjects(
    source.root,
    byFile.map(([file]) => `${commit}:${file}`),
  );
  for (const [index, [file, own]] of byFile.entries()) {
    const unlisted = unlistedValues(file, String(texts[index] ?? ""));
    for (const finding of own)
      if (unlisted.get(finding.line)?.length === 0) harmless.set(finding, "no value can go stale");
  }
  return harmless;
}

export const isAboutDependencyList = (finding: Diagnostic): boolean =>
  ruleOf(finding).endsWith("/exhaustive-deps") &&
  /(missing|unnecessary) dependenc/.test(finding.message) &&
  !finding.message.includes("valid dependenc");
