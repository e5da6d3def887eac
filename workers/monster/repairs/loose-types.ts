import type TypeScript from "typescript";
import type { TypedFile } from "../types/typed-file.ts";
import type { Proposal, Repair } from "./repair.ts";
import { withSignature } from "./types/function-type.ts";
import { valuesGivenTo } from "./types/given-values.ts";
import { resolved } from "./types/references.ts";
import { replace, retype, typedRepair } from "./types/retype.ts";
import { hasUnseenUsers, UNSEEN_USERS } from "./types/visibility.ts";

type Node = TypeScript.Node;

const NO_TYPE = "nothing shows a short, true type for it";

/** `Function`, `{}` and empty interfaces. */
export const looseType: Repair = typedRepair(
  /\/(no-unsafe-function-type|no-empty-object-type|no-empty-interface|ban-types)$/,
  (typed, node, file) => {
    const { ts } = typed;
    const same =
      ts.isInterfaceDeclaration(node.parent) && node.parent.name === node
        ? asAlias(typed, node.parent)
        : withoutDefault(typed, node);
    if (same.length > 0) return same;
    if (hasUnseenUsers(typed, node, file)) return UNSEEN_USERS;

    const written = ts.isIdentifier(node) ? node.parent : node;
    const holder = (ts.isUnionTypeNode(written.parent) ? written.parent : written).parent;
    const isDeclaration =
      ts.isParameter(holder) ||
      ts.isVariableDeclaration(holder) ||
      ts.isPropertyDeclaration(holder) ||
      ts.isPropertySignature(holder);
    if (!isDeclaration) return NO_TYPE;
    if (written.getText() === "Function") {
      const proposals = withSignature(typed, written, holder);
      return proposals.length > 0 ? proposals : NO_TYPE;
    }
    const given = written.getText() === "{}" ? (valuesGivenTo(typed, holder) ?? []) : [];
    const areObjects = given.length > 0 && given.every(({ type }) => type.flags & ts.TypeFlags.Object);
    return areObjects ? [retype(typed, [replace(written, "object")], [holder.name])] : NO_TYPE;
  },
  { readsImporters: true },
);

/** `interface A extends B {}` is `type A = B`, unless something adds to it. */
function asAlias(
  { ts, checker, source }: TypedFile,
  declaration: TypeScript.InterfaceDeclaration,
): Proposal[] {
  const { name, heritageClauses: [clause] = [], modifiers = [] } = declaration;
  const [base, ...others] = clause?.types ?? [];
  const keyword = declaration.getChildren().find(({ kind }) => kind === ts.SyntaxKind.InterfaceKeyword);
  const mayMerge =
    declaration.parent !== source ||
    !ts.isExternalModule(source) ||
    checker.getSymbolAtLocation(name)?.declarations?.length !== 1;
  if (!clause || !base || !keyword || others.length > 0 || mayMerge) return [];
  if (modifiers.some(({ kind }) => kind === ts.SyntaxKind.DefaultKeyword)) return [];
  const hasSemicolons = source.statements.some((each) => source.text[each.end - 1] === ";");
  const end = hasSemicolons && source.text[declaration.end] !== ";" ? ";" : "";
  const edits = [
    replace(keyword, "type"),
    { range: [clause.pos, declaration.end] as const, text: ` = ${base.getText()}${end}` },
  ];
  return [{ edits, changesTypes: true, keepsApi: true }];
}

/** `FC<{}>` is `FC`. */
function withoutDefault(typed: TypedFile, node: Node): Proposal[] {
  const { ts, checker } = typed;
  const { parent } = node;
  if (!ts.isTypeReferenceNode(parent) && !ts.isExpressionWithTypeArguments(parent)) return [];
  const name = ts.isTypeReferenceNode(parent) ? parent.typeName : parent.expression;
  const declarations = resolved(typed, checker.getSymbolAtLocation(name))?.declarations ?? [];
  const isDefault = declarations.some(
    (each) => (each as TypeScript.InterfaceDeclaration).typeParameters?.[0]?.default?.getText() === "{}",
  );
  if (node.getText() !== "{}" || parent.typeArguments?.length !== 1 || !isDefault) return [];
  return [{ edits: [{ range: [name.end, parent.end], text: "" }], changesTypes: true, keepsApi: true }];
}
