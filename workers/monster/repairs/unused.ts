import type { TSESTree } from "@typescript-eslint/utils";
import type { Edit, Range } from "../../text-edits.ts";
import { ancestorsOf, contains, isFunction, variableOf, type Variable } from "../proof/facts/variables.ts";
import { callsImport, laterWrites, possibleUse, unusedRules } from "../proof/laws/unused/is-unused.ts";
import { isDispensablePart } from "../proof/laws/unused/patterns.ts";
import { deletionOf } from "../proof/laws/unused/unused-name.ts";
import { nodesAt, type LintedFile } from "../proof/linted-file.ts";
import { wordPattern } from "../proof/tracked-files.ts";
import type { Proposal, Repair } from "./repair.ts";

export const unused: Repair = {
  rules: unusedRules,
  readsImporters: true,
  propose({ rule, hidden, range: [start] }, file) {
    const names = nodesAt(file, [start, start]).filter(
      (node) => node.type === "Identifier" && node.range[0] === start,
    );
    const variable = names.map((name) => variableOf(name as TSESTree.Identifier, file)).findLast(Boolean);
    if (!variable) return "its file cannot be analysed";
    const declared = variable.defs[0]?.type === "Parameter" ? undefined : variable.defs[0]?.node;
    if (
      hidden &&
      isFunction(declared?.type === "VariableDeclarator" ? (declared.init ?? undefined) : declared)
    )
      return "someone chose to keep the function, with a disable comment";
    const edits = deletionOf(variable, file);
    const proposals: Proposal[] =
      typeof edits === "string" || edits.length === 0
        ? []
        : [
            {
              edits,
              checked: true,
              editsComments: true,
              ...namesUsedIn(edits, file),
              isLastResort: isUnderHeading(variable, file),
            },
          ];
    const renaming = withUnderscore(variable, file, file.optionsOf(rule)[0]);
    if (renaming) proposals.push({ edits: [renaming], isLastResort: true });
    return proposals.length > 0 ? proposals : typeof edits === "string" ? edits : "it cannot be deleted";
  },
};

/** The declarations that may lose their last use with this code, or with what only this code uses. */
function namesUsedIn(edits: readonly Edit[], file: LintedFile): Pick<Proposal, "reach" | "leavesUnused"> {
  const deleted: { range: Range }[] = [...edits];
  const used = new Set<Variable>();
  const isDeleted = (node: TSESTree.Node): boolean => deleted.some((part) => contains(part, node));
  for (const { range } of deleted)
    for (const node of nodesAt(file, range)) {
      const variable = node.type === "Identifier" ? variableOf(node, file) : undefined;
      const definition = variable?.defs[0];
      if (!definition || used.has(variable) || isDeleted(definition.name)) continue;
      used.add(variable);
      const isOrphan = variable.references.every((each) => each.init || isDeleted(each.identifier));
      if (isOrphan && definition.type !== "Parameter") deleted.push(definition.node);
    }
  return {
    reach: [...used].flatMap(({ identifiers }) =>
      identifiers.map(({ range }) => ({ file: file.path, range })),
    ),
    leavesUnused: deleted.length > edits.length,
  };
}

/** The first of several statements under one comment goes last, so that it takes the comment if the others went. */
function isUnderHeading({ defs: [definition] }: Variable, { code }: LintedFile): boolean {
  if (definition?.type !== "Variable" && definition?.type !== "ImportBinding") return false;
  const { loc } = definition.parent;
  return (
    Boolean(code?.getTokenBefore(definition.parent)) &&
    code?.getCommentsBefore(definition.parent).at(-1)?.loc.end.line === loc.start.line - 1 &&
    code.getTokenAfter(definition.parent)?.loc.start.line === loc.end.line + 1
  );
}

/** A state that nothing reads is dead or lacks a use, and an underscore would hide either. */
function precedesOthers(part: TSESTree.Node, file: LintedFile): boolean {
  const { parent: pattern } = part;
  if (pattern?.type !== "ArrayPattern") return false;
  const value = pattern.parent.type === "VariableDeclarator" ? pattern.parent.init : undefined;
  const last = pattern.elements.findLast((each) => each && !isDispensablePart(each, file));
  return (last?.range[0] ?? 0) > part.range[0] && !callsImport(value, "react", /^useState$/, file);
}

/** For a name that holds a place in a signature or a pattern, where the rule's options ask for an underscore. */
function withUnderscore(variable: Variable, file: LintedFile, options: unknown): Edit | undefined {
  const [name] = variable.identifiers;
  if (!name || possibleUse(variable, file) || laterWrites(variable).length > 0) return undefined;
  const part = name.parent.type === "AssignmentPattern" ? name.parent : name;
  const isParameter = variable.defs[0]?.type === "Parameter";
  const property = part.parent.type === "Property" ? part.parent : undefined;
  const hasRest =
    (property?.parent as TSESTree.ObjectPattern | undefined)?.properties.at(-1)?.type === "RestElement";
  const holdsPlace = property ? hasRest : isParameter || precedesOthers(part, file);
  const keys = [
    isParameter ? "args" : "vars",
    ...(part.parent.type === "ArrayPattern" ? ["destructuredArray"] : []),
  ];
  const renamed = `_${name.name}`;
  const isAccepted = keys.some((key) => {
    const pattern = (options as Record<string, unknown> | undefined)?.[`${key}IgnorePattern`];
    return typeof pattern === "string" && new RegExp(pattern, "u").test(renamed);
  });
  const docs = ancestorsOf(name)
    .slice(0, 4)
    .flatMap((node) => file.code?.getCommentsBefore(node) ?? []);
  const isDocumented = docs.some(({ value }) =>
    new RegExp(`@param\\b.*${wordPattern(name.name).source}`).test(value),
  );
  // AngularJS injects by the names of parameters.
  if (!holdsPlace || !isAccepted || isDocumented || /^[_$]/.test(name.name) || file.text.includes("ngInject"))
    return undefined;
  return {
    range: [name.range[0], name.range[0] + name.name.length],
    text: property?.shorthand ? `${name.name}: ${renamed}` : renamed,
  };
}
