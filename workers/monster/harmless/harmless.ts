import path from "node:path";
import { readObjects } from "../../../checkout/blobs.ts";
import { ruleOf, type Diagnostic } from "../../../checkout/scan/result.ts";
import { groupBy } from "../../../plans/group-by.ts";
import type { MissionContext } from "../../mission.ts";
import { isCommented, type Debt } from "../debt.ts";
import { isAdvice, mayBreak } from "../ranking.ts";

/** Why the code of a finding works as it is. */
export type Harmless = (typeof reasons)[keyof typeof reasons];

const reasons = {
  advice: "advice on speed or hot reloading",
  dependencies: "no value can go stale",
  order: "only the order of declarations",
  marked: "marked as unused with `_`",
  toolConfig: "style in a tool's config",
} as const;

/** The findings that a fix may take, but that are not worth a person's time unless they asked for the rule. */
export async function findHarmless(
  { source, commit }: Pick<MissionContext, "source" | "commit">,
  { scan, groups }: Debt,
  askedFor: readonly string[],
): Promise<Map<Diagnostic, Harmless>> {
  const harmless = new Map<Diagnostic, Harmless>();
  const lists: Diagnostic[] = [];
  for (const { rule, findings } of groups.values()) {
    if (askedFor.includes(rule)) continue;
    const [advises, breaks] = [isAdvice(scan, rule), mayBreak(scan, rule)];
    for (const finding of findings.filter((one) => !isCommented(one))) {
      if (advises) harmless.set(finding, reasons.advice);
      else if (isUsedBeforeDeclared(finding)) harmless.set(finding, reasons.order);
      else if (isMarkedUnused(finding)) harmless.set(finding, reasons.marked);
      else if (!breaks && isToolConfig(finding.file)) harmless.set(finding, reasons.toolConfig);
      else if (isAboutDependencyList(finding)) lists.push(finding);
    }
  }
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
      if (unlisted.get(finding.line)?.length === 0) harmless.set(finding, reasons.dependencies);
  }
  return harmless;
}

/** Such a file is mostly as a template or the tool's manual wrote it. */
const isToolConfig = (file: string): boolean =>
  /^[\w-]+\.config\.[cm]?[jt]s$/.test(path.posix.basename(file)) && !/(^|\/)src\//.test(file);

export const isAboutDependencyList = (finding: Diagnostic): boolean =>
  ruleOf(finding).endsWith("/exhaustive-deps") &&
  /(missing|unnecessary) dependenc/.test(finding.message) &&
  !finding.message.includes("valid dependenc");

/** The React Compiler says this of an effect that calls a function below it. Any stale value is `exhaustive-deps`'s to report. */
const isUsedBeforeDeclared = (finding: Diagnostic): boolean =>
  ruleOf(finding) === "react-hooks/immutability" && finding.message.includes("before it is declared");

const isMarkedUnused = (finding: Diagnostic): boolean =>
  ruleOf(finding).endsWith("no-unused-vars") && finding.message.startsWith("'_");
