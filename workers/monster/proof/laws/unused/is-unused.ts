import type { TSESTree } from "@typescript-eslint/utils";
import { relativePath } from "../../../../../checkout/scan/places.ts";
import { isTestFile } from "../../../../../checkout/test-files.ts";
import { hasHiddenUses, isModule } from "../../facts/hidden-uses.ts";
import { contains, importedCall, variableOf, type Variable } from "../../facts/variables.ts";
import { textOf, type LintedFile } from "../../linted-file.ts";
import { wordPattern } from "../../tracked-files.ts";

export const unusedRules = /(^|\/)no-unused-(vars|imports)$/;

/** Why a variable that ESLint calls unused may be in use after all. Rules miss JSX, doc types and templates. */
export function possibleUse(variable: Variable, file: LintedFile): string | undefined {
  const { name, defs, references, scope } = variable;
  const [definition] = defs;
  if (!definition || defs.length > 1) return "it is declared more than once";
  const declaration = definition.type === "Parameter" ? undefined : (definition.parent ?? definition.node);
  if (
    declaration?.parent?.type.startsWith("Export") ||
    (declaration && "declare" in declaration && declaration.declare)
  )
    return "other files can use it";
  if (declaration && scope.block.type === "TSModuleDeclaration") return "other files can use it";
  if (definition.type === "ImportBinding" && isKeptByComment(definition.name, file))
    return "someone chose to keep the import, with a disable comment";
  if (isTypeAssertion(definition.node, file)) return "it may be there for the compiler to check";
  if (scope.block.type === "Program" && !isModule(file)) return "other scripts can use it";
  if (hasHiddenUses(variable, file)) return "a template or `eval` may use it";

  const isSelf = (use: TSESTree.Node): boolean =>
    /^(FunctionName|ClassName|Type)$/.test(definition.type) && contains(definition.node, use);
  if (references.some((each) => each.isRead() && !isSelf(each.identifier)))
    return "it is read, if only to update it or for its type";

  if (
    hasJsx(file) &&
    new RegExp(`<\\s*${wordPattern(name).source}(\\.|(?<=<[^a-z][\\w$]*))`).test(textOf(file, scope.block))
  )
    return "JSX uses it, which the rule does not see";
  const { automaticJsx, jsxFactory = "React", jsxFragmentFactory = "React" } = file.emitOptions;
  const factories = automaticJsx
    ? []
    : [jsxFactory, jsxFragmentFactory, "h", "jsx", "Fragment", "createElement"];
  if (factories.some((factory) => factory.split(".")[0] === name) && hasJsx(file))
    return "JSX may compile to it";

  const inDocs = new RegExp(`(\\{[^}\\n]*|@(jsx\\w*|link|see)\\s+)${wordPattern(name).source}`);
  const isInDocs =
    scope.block.type === "Program" &&
    file.code
      ?.getAllComments()
      .some(({ type, value }) => type === "Block" && value.includes("@") && inDocs.test(value));
  return isInDocs ? "a doc comment names it" : undefined;
}

/** Such an import may be there for what its module declares, which nothing here would miss. */
function isKeptByComment({ loc: { start } }: TSESTree.Node, { code }: LintedFile): boolean {
  const [above = "", own = ""] = [start.line - 2, start.line - 1].map((index) => code?.lines[index]);
  return above.includes("eslint-disable-next-line") || own.includes("eslint-disable-line");
}

/** Such as `const all: never = rest`, or `type Case = Expect<…>` in a test. */
function isTypeAssertion(node: TSESTree.Node, file: LintedFile): boolean {
  const statement = node.type === "VariableDeclarator" ? node.parent : node;
  if (file.code?.getCommentsBefore(statement).some(({ value }) => value.includes("@ts-expect-error")))
    return true;
  const isTest = isTestFile(relativePath(file.tracked.root, file.path));
  if (node.type === "TSTypeAliasDeclaration")
    return isTest || /^(Expect|Assert|Is[A-Z]|Equal)/.test(textOf(file, node.typeAnnotation));
  if (node.type !== "VariableDeclarator" || !node.init) return false;
  const isTyped = Boolean(node.id.typeAnnotation) || node.init.type === "TSSatisfiesExpression";
  return (
    isTyped &&
    (isTest ||
      (!/^(Object|Array|ArrowFunction|Function|Call)Expression$/.test(node.init.type) &&
        !/^[\d"'`]/.test(textOf(file, node.init))))
  );
}

const withJsx = new WeakMap<LintedFile, boolean>();

function hasJsx(file: LintedFile): boolean {
  if (!withJsx.has(file))
    withJsx.set(file, file.code?.ast.tokens?.some(({ type }) => type.startsWith("JSX")) ?? false);
  return withJsx.get(file) === true;
}

/** Whether a name is reported as unused, is so, and is not assigned to later. A disable comment may decide to keep it. */
export function isDispensable(name: TSESTree.Node | null | undefined, file: LintedFile): boolean {
  if (name?.type !== "Identifier") return false;
  const variable = variableOf(name, file);
  const isReported = file.messages.some(
    ({ rule, hidden, comment, range }) =>
      range[0] === name.range[0] && (!hidden || comment !== undefined) && unusedRules.test(rule),
  );
  return (
    isReported && variable !== undefined && !possibleUse(variable, file) && laterWrites(variable).length === 0
  );
}

export function laterWrites({ references, identifiers }: Variable): TSESTree.Node[] {
  return references
    .filter((each) => each.isWrite() && each.identifier !== identifiers[0])
    .map(({ identifier }) => identifier);
}

/** Whether an expression calls one of these functions of a package. */
export function callsImport(
  node: TSESTree.Node | null | undefined,
  source: string,
  names: RegExp,
  file: LintedFile,
): node is TSESTree.CallExpression {
  const called = importedCall(node, file);
  return called?.source === source && names.test(called.name);
}
