import ignore from "ignore";
import picomatch from "picomatch";
import { nameOf, stringOf, type Node } from "../rule/helpers.ts";
import { parseFile } from "../syntax/parse.ts";
import { isLintConfig, type Files } from "./files.ts";

/** Whether the root ESLint config ignores a file, as far as its text shows. */
export function ignoredByEslint(files: Files): (file: string) => boolean {
  const config = [...files.keys()].find((file) => /^eslint\.config\.\w+$/.test(file));
  if (!config) {
    const rules = ignore({ allowRelativePaths: true }).add(files.get(".eslintignore") ?? "");
    return (file) => rules.ignores(file);
  }
  // A flat config holds globs, with braces and groups, and not the patterns of a `.gitignore`.
  const matchers = globalIgnoresIn(config, files.get(config) ?? "").flatMap((pattern) => {
    const glob = pattern.replace(/^!(?!\()/, "").replace(/^\.?\/|\/$/g, "");
    return glob
      ? [{ ignores: !/^!(?!\()/.test(pattern), matches: picomatch([glob, `${glob}/**`], { dot: true }) }]
      : [];
  });
  return (file) => matchers.findLast(({ matches }) => matches(file))?.ignores ?? false;
}

/** `globalIgnores([…])`, and objects that have nothing but `ignores` and a name. */
function globalIgnoresIn(config: string, text: string): string[] {
  const parsed = parseFile(config, text);
  const listIn = (node: Node): Node | undefined => {
    if (node.type === "CallExpression")
      return nameOf(node.callee) === "globalIgnores" ? node.arguments[0] : undefined;
    if (node.type !== "ObjectExpression" || node.parent.type === "Property") return undefined;
    const [only, ...others] = node.properties.filter((property) => nameOf(property) !== "name");
    return only?.type === "Property" && others.length === 0 && nameOf(only) === "ignores"
      ? only.value
      : undefined;
  };
  return ["CallExpression", "ObjectExpression"]
    .flatMap((type) => parsed?.nodes(type) ?? [])
    .map(listIn)
    .flatMap((list) => (list?.type === "ArrayExpression" ? list.elements : []))
    .flatMap((element) => stringOf(element ?? undefined) ?? []);
}

/** Where only some packages have ESLint, a rule could not apply to the others. */
export function unlintedIn(files: Files): (file: string) => boolean {
  const setsUp = ([file, text]: [string, string]): boolean =>
    isLintConfig(file) || (file.endsWith("package.json") && /"eslint(Config)?"\s*:/.test(text));
  const folders = [...files].filter(setsUp).map(([file]) => file.replace(/[^/]*$/, ""));
  return (file) => folders.length > 0 && !folders.some((folder) => file.startsWith(folder));
}
