import type { Candidate, PatternChange, Convention, OptionChange } from "../convention.ts";
import { flatten, namesOf, parseTerm, print } from "../syntax/term.ts";

export const wordsOfName = (text: string): string[] =>
  text.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+\d*|\d+/g) ?? [];

export const isCompoundName = (name: string): boolean => wordsOfName(name).length > 1;
export const constantName = (text: string): string =>
  wordsOfName(text).join("_").toUpperCase().replace(/^\d/, "_$&");
export const camelCase = (name: string): string =>
  name.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());
export const kebab = (...words: string[]): string =>
  wordsOfName(words.join(" ")).slice(0, 8).join("-").toLowerCase();

/** A pattern with the one name that its receiver goes by, if it has just one. */
function withReceivers(code: string, { limits }: Convention): string {
  return print(parseTerm(code), ({ text }) => {
    const { receivers, optional } = limits[text] ?? {};
    if (receivers?.names.length === 1) return receivers.names[0];
    return optional ? `${text}?` : undefined;
  });
}

/** A call's arguments before and after an option changed. `earlier` stands for each that precedes the object. */
export function optionArguments(
  { index, key, oldKey, value }: OptionChange,
  renamed: string,
  earlier: string,
): [string, string] {
  const start = `${earlier}, `.repeat(index);
  return [start + (oldKey ? `{ ${oldKey}: ${renamed} }` : "{}"), `${start}{ ${key}: ${value ?? renamed} }`];
}

/** Both forms, for people: code with holes. */
export function formsOf(convention: Convention): { before: string; after: string } {
  const { change } = convention;
  if (change.shape === "specifier") return { before: `'${change.before}'`, after: `'${change.after}'` };
  if (change.shape === "attribute") {
    const element = (name?: string): string => `<${change.element}${name ? ` ${name}={$x}` : ""} />`;
    return { before: element(change.before), after: element(change.after) };
  }
  const before = withReceivers(change.before, convention);
  switch (change.shape) {
    case "rewrite":
      return { before, after: change.after ? withReceivers(change.after, convention) : "" };
    case "option": {
      const [old, now] = optionArguments(change, "$y", "$_");
      return { before: before.replace("$$args", () => old), after: before.replace("$$args", () => now) };
    }
    case "await":
      return { before, after: `await ${before}` };
    case "try":
      return { before, after: `try { ${before} } catch { … }` };
    case "check":
      return {
        before,
        after: `const $r = ${before}; if (!$r${change.property ? `.${change.property}` : ""}) …`,
      };
  }
}

/** A pattern as prose shows code: with plain letters and dots for holes. */
export const spoken = (form: string): string =>
  form
    .replace(/\$\$args|\$_/g, "…")
    .replace("$builtin", "…")
    .replace(/(?<![\w$])\$([a-z])\b\??/g, "$1");

function wordsIn(code: string | undefined): string[] {
  if (code === undefined) return [];
  const literals = flatten(parseTerm(code)).filter(({ text }) => /^"[\w-]+"$/.test(text));
  return [...namesOf(parseTerm(code)), ...literals.map(({ text }) => text)];
}

/** Names for the rule, the plainest first. */
export function namesFor({ convention, evidence }: Candidate): string[] {
  const { change } = convention;
  if (evidence.source === "deprecated") return [kebab("no deprecated", evidence.name)];
  if (change.shape === "specifier") {
    if (change.after.startsWith("node:$")) return ["prefer-node-protocol"];
    return [kebab("prefer", change.after), kebab("prefer", change.after, "over", change.before)];
  }
  if (change.shape === "attribute")
    return [kebab(change.before ? "prefer" : "require", change.element, change.after)];
  const old = wordsIn(change.before);
  if (change.shape === "await") return [kebab("await", ...wordsIn(formsOf(convention).before))];
  if (change.shape === "option")
    return [kebab(change.oldKey ? "prefer" : "require", ...old.slice(-1), change.key)];
  if (change.shape === "try") return [kebab("require try around", ...old)];
  if (change.shape !== "rewrite") return [kebab("check", ...old, "result")];

  const now = wordsIn(change.after);
  const [added, removed] = [
    now.filter((word) => !old.includes(word)),
    old.filter((word) => !now.includes(word)),
  ];
  if (added.length === 0)
    return [removed.length > 0 ? kebab("no", ...old) : kebab("consistent", ...old, "arguments")];
  const keepsCallee = removed.length === 0 && parseTerm(change.before).parts[1]?.kind !== "rest";
  if (keepsCallee) return [kebab("require", ...old.slice(-1), ...added)];
  return [
    kebab("prefer", ...(removed.length === 0 ? now : added)),
    kebab("prefer", ...added, "over", ...removed),
  ];
}

/** What a rule is about. It leaves out limits, scope and arity, which move as history grows. */
export function keyOf(change: PatternChange): string {
  if (change.shape === "specifier") return `specifier:${change.before}`;
  if (change.shape === "attribute") return `attribute:${change.element}:${change.before ?? change.after}`;
  const operators = flatten(parseTerm(change.before))
    .filter(({ kind }) => kind === "binary")
    .map(({ text }) => text);
  const option = change.shape === "option" ? [change.oldKey ?? change.key] : [];
  return `${change.shape}:${[...wordsIn(change.before), ...operators, ...option].join(".")}`.slice(0, 400);
}

/** One sentence that says what to do. */
export function messageFor({ convention, evidence }: Candidate): string {
  const { change } = convention;
  const [before, after] = Object.values(formsOf(convention)).map((form) => `\`${spoken(form)}\``);
  if (evidence.source === "deprecated") {
    const advice = "after" in change && change.after ? `Use ${after} instead.` : evidence.note;
    return `${before} is deprecated. ${advice}`.trim();
  }
  switch (change.shape) {
    case "await":
      return `Await ${before}, so that it finishes and its failure is seen. Make the function async if it is not.`;
    case "try":
      return `Call ${before} inside \`try\`, and handle what it throws.`;
    case "check":
      return change.property
        ? `Check \`.${change.property}\` on the result of ${before} before using it.`
        : `Check that ${before} returned a value before using it.`;
    case "option":
      if (change.oldKey) return `Use ${after} instead of ${before}.`;
      return `Set \`${change.key}\` here, as in ${after}.`;
    case "specifier":
      return `Import ${after} instead of ${before}.`;
    default:
      return `Use ${[after, ...(convention.alternatives ?? []).map((form) => `\`${spoken(form)}\``)].join(" or ")} instead of ${before}.`;
  }
}
