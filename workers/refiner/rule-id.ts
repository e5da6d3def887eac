import path from "node:path";

export function splitRuleId(id: string): { plugin?: string; name: string } {
  const slash = id.startsWith("@") ? id.lastIndexOf("/") : id.indexOf("/");
  return slash < 0 ? { name: id } : { plugin: id.slice(0, slash), name: id.slice(slash + 1) };
}

/** The rule that a file or its folder is named after. */
export function ruleNameOf(file: string): string {
  const stem = path.posix.basename(file).replace(/\.\w+$/, "");
  return /^(index|rule|test|readme)$/i.test(stem) ? path.posix.basename(path.posix.dirname(file)) : stem;
}

/** A path without its test suffix. A rule's own name can end in one too, as `no-focused-test` does. */
export const withoutTestSuffix = (file: string): string => file.replace(/[.-](test|spec)(?=\.\w+$)/, "");
