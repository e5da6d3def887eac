import { patternFor, type ConfigBlock } from "../../eslint-config/block.ts";
import type { Scope } from "../convention.ts";

/** How a rule is added to a repository, smallest first. */
export type RuleForm = { kind: "stock"; rules: Record<string, unknown[]> } | Restriction | { kind: "module" };

/** Entries for one of ESLint's `no-restricted-…` rules. */
export interface Restriction {
  kind: "config";
  rule: `no-restricted-${"imports" | "properties" | "globals" | "syntax"}`;
  entries: ({ message: string } & Record<string, string>)[];
}

export const restrictedSyntax = (selectors: readonly string[], message: string): Restriction => ({
  kind: "config",
  rule: "no-restricted-syntax",
  entries: selectors.map((selector) => ({ selector, message })),
});

/** Two of the rules also take their entries as a list in one object. This is its key, if `present` does so. */
export function listKeyOf({ rule }: Restriction, [first]: readonly unknown[]): string | undefined {
  const key = { "no-restricted-imports": "paths", "no-restricted-globals": "globals" }[rule as string];
  return key && first && typeof first === "object" && (key in first || "patterns" in first) ? key : undefined;
}

/** A later block's options replace an earlier one's, so the options that are there must be repeated. */
export function mergedOptions(form: Restriction, present: readonly unknown[]): unknown[] {
  const key = listKeyOf(form, present);
  const [first] = present as Record<string, unknown[] | undefined>[];
  return key
    ? [{ ...first, [key]: [...(first?.[key] ?? []), ...form.entries] }]
    : [...present, ...form.entries];
}

export function ignoresOf({ exempt, exemptsTests }: Scope): string[] {
  return [
    ...exempt.map(({ path }) => patternFor(path) + (path.endsWith("/") ? "**" : "")),
    ...(exemptsTests ? ["**/*{.,-}{test,spec}{,-d}.*", "**/__test{,s}__/**"] : []),
  ];
}

/** The block that turns a rule on in a config that has none of it. Undefined for a module. */
export function blockOf(form: RuleForm, scope: Scope): ConfigBlock | undefined {
  if (form.kind === "module") return undefined;
  const options = form.kind === "stock" ? form.rules : { [form.rule]: form.entries };
  const rules = Object.entries(options).map(([rule, own]) => [
    rule,
    own.length > 0 ? ["warn", ...own] : "warn",
  ]);
  const ignores = ignoresOf(scope);
  // Naming an extension makes ESLint lint those files, and the config may have no parser for components.
  const files = scope.files.map((pattern) => pattern.replace(/(?<=\*)\.\{?[\w,]*(vue|svelte)[\w,]*\}?$/, ""));
  return { files, ...(ignores.length > 0 && { ignores }), rules: Object.fromEntries(rules) };
}
