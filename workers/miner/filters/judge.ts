import { isTestFile } from "../../../checkout/test-files.ts";
import { plural } from "../../../prompts/markdown.ts";
import { distinct, tally } from "../../tally.ts";
import { editsOf, type Candidate } from "../convention.ts";
import { patternRule } from "../forms/pattern-rule.ts";
import { formsOf, keyOf, messageFor, namesFor } from "../rule/names.ts";
import { isSet } from "../sources/presets.ts";
import type { Evidence, Finding, MiningContext, NearMiss } from "../sources/source.ts";
import { isConfigured } from "./covered.ts";
import { measure } from "./measure.ts";
import { isDormant, scoreOf } from "./rank.ts";
import { rejectionByChance, rejectionByEdits, rejectionReason } from "./rejections.ts";
import { commitsOf, leastScore, LONG_HISTORY } from "./thresholds.ts";
import type { Survey } from "./survey.ts";

export const nearMiss = ({ convention }: Pick<Candidate, "convention">, filter: string): NearMiss => ({
  ...formsOf(convention),
  filter,
});

/** Weighs patterns against today's code, and gives each that passes its smallest form. */
export async function judgePatterns(candidates: Candidate[], context: MiningContext): Promise<Finding[]> {
  const misses: NearMiss[] = [];
  const passes = (candidate: Candidate, reason: string | undefined): boolean =>
    !reason || !misses.push(nearMiss(candidate, reason));
  const plausible = candidates.filter((candidate) =>
    passes(candidate, rejectionByEdits(candidate) ?? rejectionByChance(candidate, context.history.commits)),
  );
  const surveys = await measure(plausible, context, passes);
  const sound = surveys.filter((survey) => passes(survey, rejectionReason(survey, context.tree)));
  return [...sound.map((survey) => findingFor(survey, context)), ...misses];
}

function findingFor(survey: Survey, context: MiningContext): Finding {
  const { convention, scope, sites } = survey;
  if (scoreOf(survey) < leastScore(context.history.commits))
    return nearMiss(survey, "the evidence is thin for a history this long");
  const wasPassedOver =
    commitsOf(editsOf(survey)) === 1 && sites.length > 0 && sites.every(({ age }) => age !== "drift");
  if (wasPassedOver && !convention.keepsBehaviour && context.history.commits >= LONG_HISTORY)
    return nearMiss(survey, "the one sweep saw these places, and left them");
  const names = namesFor(survey);
  if (isConfigured(survey, names[0] ?? "", context.config))
    return nearMiss(survey, "the config asks for this already");
  const rule = patternRule(
    { convention, message: messageFor(survey), scope, edits: editsOf(survey) },
    context,
  );
  if (!rule) return nearMiss(survey, "the written rule is wrong about its own examples");
  const { form, violations } = rule;
  if (violations.length === 0 && sites.length > 0)
    return nearMiss(survey, "disable comments cover all that it reports");
  const stockRule = form.kind === "stock" ? Object.keys(form.rules)[0] : undefined;
  if (stockRule && isSet(stockRule, context.config)) return nearMiss(survey, `the config sets ${stockRule}`);
  const evidence = evidenceFor(survey, violations.length);
  if (form.kind === "module" && violations.length <= 1)
    return nearMiss(survey, "it would be a module for at most one place");
  if (
    form.kind === "module" &&
    survey.evidence.source === "helper" &&
    violations.every(({ file }) => isTestFile(file))
  )
    return nearMiss(survey, "it would be a module for a helper of the tests");
  // A module is more for the team to own.
  const score = scoreOf(survey) * (form.kind === "module" ? 0.75 : 1);
  if (survey.evidence.source === "history" && score < leastScore(context.history.commits))
    return nearMiss(survey, "the evidence is thin for a module");
  return {
    ...rule,
    ...formsOf(convention),
    keys: [keyOf(convention.change)],
    names: stockRule ? [stockRule] : names,
    evidence,
    showsBugs: false,
    score: score * (isDormant(survey) ? 0.5 : 1),
    isDormant: isDormant(survey),
  };
}

function evidenceFor(survey: Survey, violations: number): Evidence {
  const { evidence, sites, uses } = survey;
  const edits = editsOf(survey);
  const commits = tally(edits.map(({ commit }) => commit)).map(({ value: { hash, subject }, count }) => ({
    hash,
    subject,
    edits: count,
  }));
  const drifted = sites.filter(({ age }) => age === "drift").length;
  const drift = evidence.source === "history" ? Math.min(drifted, violations) : 0;
  const since = drift > 0 ? `, and written the old way ${plural(drift, "time")} since` : "";
  const files = distinct(edits.map(({ file }) => file)).length;
  const summary = {
    history: `Changed ${plural(edits.length, "time")} in ${plural(files, "file")} by ${plural(commits.length, "commit")}${since}.`,
    helper: `A helper that does exactly this is called ${plural(uses.length, "time")}.`,
    deprecated: "Its definition is marked as deprecated.",
  }[evidence.source];
  const definition = evidence.source === "history" ? undefined : { file: evidence.file, line: evidence.line };
  return { summary, edits: edits.length, commits, adopted: uses.length, drift, definition };
}
