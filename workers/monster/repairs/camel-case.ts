import type { TSESTree } from "@typescript-eslint/utils";
import { variableOf } from "../proof/facts/variables.ts";
import { nodesAt } from "../proof/linted-file.ts";
import { wordPattern } from "../proof/tracked-files.ts";
import type { Repair } from "./repair.ts";

/** Renames a variable from `user_name` to `userName`. The prover refuses a name that others can see. */
export const camelCase: Repair = {
  rules: /^camelcase$|\/naming-convention$/,
  propose({ rule, message, range: [start] }, file) {
    const name = nodesAt(file, [start, start]).findLast(
      (node) => node.type === "Identifier" && node.range[0] === start,
    );
    const variable = name && variableOf(name as TSESTree.Identifier, file);
    const uses = variable
      ? [...variable.identifiers, ...variable.references.map(({ identifier }) => identifier)]
      : [];
    const wantsCamelCase = rule === "camelcase" || /formats: .*camelCase/i.test(message);
    if (
      !variable ||
      !uses.some(({ range }) => range[0] === start) ||
      !wantsCamelCase ||
      !/^[a-z][a-z\d]*(_[a-z\d]+)+$/.test(variable.name)
    )
      return "no new name follows from the rule";
    if (!variable.defs.every(({ type }) => /^(Variable|Parameter|CatchClause)$/.test(type)))
      return "others can see its name";
    const renamed = variable.name.replaceAll(/_(.)/g, (_, letter: string) => letter.toUpperCase());
    if (wordPattern(renamed).test(file.text.slice(...variable.scope.block.range)))
      return "the new name is taken";
    const old = wordPattern(variable.name);
    if (file.code?.getAllComments().some(({ value }) => old.test(value))) return "a comment names it";

    const edits = [...new Map(uses.map((use) => [use.range[0], use]))].map(([offset, { parent }]) => {
      const holder =
        parent.type === "AssignmentPattern" && parent.range[0] === offset ? parent.parent : parent;
      const text = holder.type === "Property" && holder.shorthand ? `${variable.name}: ${renamed}` : renamed;
      return { range: [offset, offset + variable.name.length] as const, text };
    });
    return [{ edits }];
  },
};
