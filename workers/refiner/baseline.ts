import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { Type, type Static } from "@sinclair/typebox";
import { readTextIfPresent } from "../../checkout/text-file.ts";
import { parseSettings } from "../../plans/settings/parse.ts";
import { isSerious, type RuleFinding } from "./finding.ts";
import type { Examination } from "./protocol.ts";

export const baselinePath = ".github/refine-baseline.json";

/** `code` is for the reader. It is not compared, since a new test can change which snippet shows a bug. */
const Entry = Type.Object({
  rule: Type.String(),
  check: Type.String(),
  fault: Type.String(),
  code: Type.String(),
});
const Baseline = Type.Object({ version: Type.Literal(1), findings: Type.Array(Entry) });
type Entry = Static<typeof Entry>;

export async function readBaseline(root: string): Promise<Entry[]> {
  const text = await readTextIfPresent(path.join(root, baselinePath));
  return text === undefined ? [] : parseSettings(baselinePath, text, Baseline).findings;
}

export const isListed = (
  baseline: readonly Entry[],
  { rule, check, fault, alsoIn = [] }: RuleFinding,
): boolean =>
  baseline.some(
    (entry) => [rule, ...alsoIn].includes(entry.rule) && entry.check === check && entry.fault === fault,
  );

/** Lists what these examinations found, and keeps the entries of other rules. Gives the new list. */
export async function updateBaseline(root: string, examinations: readonly Examination[]): Promise<Entry[]> {
  const kept = (await readBaseline(root)).filter(
    (entry) => !examinations.some(({ rule }) => rule === entry.rule),
  );
  const found = examinations
    // A repeat may turn out to be a bug of its own once the first is fixed, and it is no new one then.
    .flatMap(({ findings }) => findings.filter((finding) => isSerious(finding) || finding.isRepeat))
    .flatMap(({ rule, alsoIn = [], check, fault, code }) =>
      [rule, ...alsoIn].map((each) => ({ rule: each, check, fault, code })),
    );
  const findings = [...kept, ...found].sort((a, b) => a.rule.localeCompare(b.rule, "en"));
  const file = path.join(root, baselinePath);
  await mkdir(path.dirname(file), { recursive: true });
  await writeFile(file, `${JSON.stringify({ version: 1, findings }, null, 2)}\n`);
  return findings;
}
