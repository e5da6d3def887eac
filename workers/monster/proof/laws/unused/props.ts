import type { TSESTree } from "@typescript-eslint/utils";
import { isComponent } from "../../facts/components.ts";
import { ancestorsOf, type FunctionNode } from "../../facts/variables.ts";
import type { LintedFile } from "../../linted-file.ts";
import { readText, wordPattern } from "../../tracked-files.ts";

/** Why taking a prop from a component's pattern alone would be half a change. */
export function otherMention(owner: FunctionNode, prop: string, file: LintedFile): string | undefined {
  if (!isComponent(owner)) return undefined;
  const word = wordPattern(prop).source;
  const statement = ancestorsOf(owner).at(-2) ?? owner;
  if (file.code?.getCommentsBefore(statement).some(({ value }) => new RegExp(`^\\*[^]*${word}`).test(value)))
    return "a doc comment names it";

  if (!file.project?.checks(file.path)) return undefined;
  const { name } = (owner.id ?? (owner.parent as TSESTree.VariableDeclarator).id) as TSESTree.Identifier;
  const tag = `<${name}`;
  const isPassed = file.tracked
    .sources()
    .filter(([, text]) => text.includes(tag))
    .flatMap(([path]) => readText(path).split(tag).slice(1))
    .some((rest) => new RegExp(`^(?=\\s)((?!/>|</)[^])*?\\s${word}[=\\s/>]`).test(rest));
  return isPassed ? "the prop is still declared and passed" : undefined;
}
