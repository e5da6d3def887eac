import type TypeScript from "typescript";
import { isAny } from "../../types/holds-any.ts";
import type { TypedFile } from "../../types/typed-file.ts";
import type { Proposal } from "../repair.ts";
import { resolved } from "./references.ts";
import { replace, retype } from "./retype.ts";
import { TypeNames } from "./type-names.ts";

type Node = TypeScript.Node;

/** Has `(load as any).mockReturnValue(…)` say that `load` is a mock, in the words of the file's test runner. */
export function withMockType(typed: TypedFile, any: Node, flow: readonly Node[]): Proposal[] {
  const { ts, checker, source } = typed;
  const { parent: cast } = any;
  if (!ts.isAsExpression(cast) || !ts.isParenthesizedExpression(cast.parent)) return [];
  const { parent: read } = cast.parent;
  const isMockCall =
    ts.isPropertyAccessExpression(read) &&
    /^mock[A-Z]/.test(read.name.text) &&
    ts.isCallExpression(read.parent);
  if (!isMockCall || isAny(typed, checker.getTypeAtLocation(cast.expression))) return [];

  const vitest = source.statements
    .filter(ts.isImportDeclaration)
    .find((each) => /[{,]\s*vi\s*[,}][^]*["']vitest["']/.test(each.getText()));
  if (!vitest) return /\bjest\./.test(source.text) ? [retype(typed, [replace(any, "jest.Mock")], flow)] : [];

  // `vi.mocked` returns its argument. The semicolon that guarded the bracket goes with it.
  const start = cast.parent.getStart();
  const guard = /\n[ \t]*;$/.test(source.text.slice(Math.max(0, start - 200), start)) ? 1 : 0;
  const call = {
    range: [start - guard, cast.parent.end] as const,
    text: `vi.mocked(${cast.expression.getText()})`,
  };
  const isVi = checker
    .resolveName("vi", cast, ts.SymbolFlags.Value, false)
    ?.declarations?.some(ts.isImportSpecifier);
  const exact = isVi ? [{ ...retype(typed, [call], flow), checked: true }] : [];

  // A mock that returns only part of a value fits no more than this.
  const module = checker.getSymbolAtLocation(vitest.moduleSpecifier);
  const mock = module && resolved(typed, checker.tryGetMemberInModuleExports("Mock", module));
  const names = new TypeNames(typed, any);
  const name = mock && names.of(mock);
  return name ? [...exact, retype(typed, [replace(any, name), ...names.imports], flow)] : exact;
}
