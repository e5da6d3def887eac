import type { Candidate } from "../convention.ts";
import { newNameOf } from "../rule/detector.ts";
import { namesOf, parseTerm } from "../syntax/term.ts";
import type { AgedSite } from "./site-ages.ts";
import { focusOf } from "./thresholds.ts";

const compatibilityPath = /(^|[/._-])(compat|compatibility|shims?|polyfills?)([/._-])/;
/** A commit was about one change if that makes up this share of its changed lines. */
const DELIBERATE = 1 / 3;

/** Why the old form looks deliberate in a file. */
export function exemptionReason(
  { convention, evidence }: Candidate,
  file: string,
  sites: AgedSite[],
  text: string,
): string | undefined {
  if (evidence.source === "helper") return undefined;
  const visit =
    evidence.source === "history" ? evidence.edits.find((edit) => edit.file === file)?.commit : undefined;
  if (!visit && compatibilityPath.test(file)) return "compatibility code";
  if (evidence.source === "deprecated") return file === evidence.file ? "defines it" : undefined;
  if (Object.values(convention.to).some((origin) => origin.kind === "import" && origin.file === file))
    return "defines the replacement";

  // A commit that was about this change chose what to leave. One that changed many things may have overlooked it.
  const wasDeliberate =
    visit && focusOf(evidence.edits.filter(({ commit }) => commit === visit)) >= DELIBERATE;
  if (wasDeliberate && sites.every(({ age }) => age === "skipped"))
    return "kept when the rest of this file was changed";

  const newName = newNameOf(convention.change);
  const oldName = newName && namesOf(parseTerm(convention.change.before ?? "0")).at(-1);
  return oldName && text.includes(newName) && definesOrProbes(text, oldName)
    ? "bridges the old form to the new"
    : undefined;
}

function definesOrProbes(text: string, property: string): boolean {
  const name = property.replaceAll("$", "\\$");
  return new RegExp(
    `defineProperty\\([^,]+,\\s*['"]${name}['"]|\\bget ${name}\\s*\\(|['"]${name}['"] in `,
  ).test(text);
}
