import type { Linter } from "eslint";
import { CONFIG, DIRECTIVES, type RuleSet } from "../result.ts";

const severities: Record<string, 1 | 2> = { 1: 1, warn: 1, true: 1, 2: 2, error: 2 };
const inlineConfig = /\/\*\s*eslint\s([^]*?)\*\//g;
const inlineSetting = /([\w@/-]+)["']?\s*:\s*\[?\s*["']?(0|1|2|off|warn|error)\b/g;

const firstSeen = new WeakMap<object, unknown>();

/** A copy in which each list and object is as it was when first seen. Some rules add to their options in every file. */
export function asFirstSeen<Value>(value: Value): Value {
  if (typeof value !== "object" || value === null || "toJSON" in value) return value;
  if (!firstSeen.has(value)) {
    const copy = Array.isArray(value)
      ? value.map(asFirstSeen)
      : Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, asFirstSeen(inner)]));
    firstSeen.set(value, copy);
  }
  return firstSeen.get(value) as Value;
}

/** The rules that are on in a file: those of its config, then those of its `eslint` comments. */
export function ruleSetOf(config: Linter.Config, inline = ""): RuleSet {
  const entries = new Map<string, unknown[]>(
    Object.entries(asFirstSeen(config.rules) ?? {}).map(([id, entry]) => [id, [entry].flat()]),
  );
  // A legacy config has these options at its top.
  const linterOptions = config.linterOptions ?? (config as Linter.LinterOptions);
  entries.set(DIRECTIVES, [linterOptions.reportUnusedDisableDirectives]);
  entries.set(CONFIG, [2]);
  for (const { ruleId, severity, options } of inlineSettings(inline)) {
    entries.set(ruleId, [severity, ...(options ? [options] : (entries.get(ruleId)?.slice(1) ?? []))]);
  }
  const rules: RuleSet = {};
  for (const [ruleId, [level, ...options]] of entries) {
    const severity = severities[String(level).toLowerCase()];
    if (severity) rules[ruleId] = [severity, ...options];
  }
  return rules;
}

/** What a file's `eslint` comments say. */
export function inlineConfigOf(text: string): string {
  return Array.from(text.matchAll(inlineConfig), ([, comment]) => comment).join(",");
}

/** Options are kept as written, less spaces: enough to tell that they changed. */
function inlineSettings(inline: string): { ruleId: string; severity: string; options?: string }[] {
  let depth = 0;
  // Blanked, an option such as `max: 2` cannot pass for a rule.
  const outline = inline.replace(/[^]/g, (character) => {
    depth += Number(character === "{") - Number(character === "}");
    return depth > 0 ? " " : character;
  });
  const matches = [...outline.matchAll(inlineSetting)];
  return matches.map(({ 0: head, 1: ruleId = "", 2: severity = "", index }, position) => {
    const rest = inline.slice(index + head.length, matches[position + 1]?.index).replace(/\s/g, "");
    return { ruleId, severity, options: /^["']?,(.+)\]/.exec(rest)?.[1] };
  });
}
