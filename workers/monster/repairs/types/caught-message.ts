import path from "node:path";
import type TypeScript from "typescript";
import { inPackages } from "../../../../checkout/scan/places.ts";
import type { Edit } from "../../../text-edits.ts";
import { throwsOnlyTextMessages } from "../../proof/facts/thrown-messages.ts";
import { dependenciesOf } from "../../types/importers.ts";
import { compilerPath, type Project } from "../../types/project.ts";
import type { TypedFile } from "../../types/typed-file.ts";
import type { Proposal } from "../repair.ts";
import { caughtUses } from "./caught.ts";
import { byAlias, importLine, relativeSpecifier } from "./new-import.ts";
import { isGiven } from "./precise-cast.ts";
import { resolved } from "./references.ts";
import { replace, retype } from "./retype.ts";
import { quoted } from "./type-text.ts";
import { asUnknown } from "./unknown.ts";

type Node = TypeScript.Node;

export const MESSAGE_HELPER = "getErrorMessage";

const modelsByProject = new WeakMap<Project, Map<string, string>>();

/** Has a caught value's `message` read by a helper, which gives the same for an `Error` and for a plain object. */
export function withMessageHelper(
  typed: TypedFile,
  any: Node,
  flow: readonly Node[],
  helper: string,
): Proposal[] {
  const caught = caughtUses(typed, any);
  const imports = caught && throwsOnlyTextMessages(typed) && importsOf(typed, helper, caught.reads);
  if (!imports) return [];
  const calls = caught.reads.map((read) =>
    replace(read, `${MESSAGE_HELPER}(${caught.name})${fallbackFor(typed, read)}`),
  );
  return [{ ...retype(typed, [asUnknown(typed, any), ...calls, ...imports], flow), checked: true }];
}

/** The code takes the message for a string there. This fallback is, like `undefined`, falsy and not `null`. */
function fallbackFor(typed: TypedFile, read: Node): string {
  const { checker } = typed;
  const asked = isGiven(typed, read) ? checker.getContextualType(read as TypeScript.Expression) : undefined;
  const needsString = asked && !checker.isTypeAssignableTo(checker.getUndefinedType(), asked);
  return needsString ? ` ?? ${quoted(typed, "")}` : "";
}

function importsOf(typed: TypedFile, helper: string, places: readonly Node[]): Edit[] | undefined {
  const { ts, checker, source } = typed;
  const target = compilerPath(helper);
  const homes = places.map((place) => {
    const symbol = checker.resolveName(MESSAGE_HELPER, place, ts.SymbolFlags.Value, false);
    return symbol && (resolved(typed, symbol)?.valueDeclaration?.getSourceFile().fileName ?? "");
  });
  if (homes.every((home) => home === target)) return [];
  const model = modelsFor(typed, target).get(areaOf(source.fileName, target));
  const isComponent = source.fileName.endsWith("x");
  // A script that loads nothing from there may be run or deployed alone.
  const isNear = (file: string): boolean => path.dirname(file) === path.dirname(helper);
  const mayImport =
    isComponent || [...dependenciesOf(typed.project, [path.normalize(source.fileName)])].some(isNear);
  if (model === undefined || !mayImport || source.text.includes(MESSAGE_HELPER)) return undefined;

  const stem = target.replace(/\.ts$/, "");
  const own = /\bfrom ["'](\.\.\/[^"']*)/.exec(source.text)?.[1];
  const extension = /\.[jt]s$/.exec(model)?.[0] ?? /\.ts$/.exec(own ?? "")?.[0] ?? "";
  const specifier =
    byAlias(typed, target) ??
    (own || !isComponent || model.startsWith(".")
      ? relativeSpecifier(source, stem)
      : `${path.posix.dirname(model)}/${path.posix.basename(stem)}`);
  const line = importLine(typed, `{ ${MESSAGE_HELPER} }`, specifier + extension);
  return line && [line];
}

/** The folder beside the helper's in which a file lies, such as `components`, or `..` for one further away. */
function areaOf(file: string, helper: string): string {
  const { dirname, relative } = path.posix;
  return relative(dirname(dirname(helper)), dirname(file))
    .split("/", 1)
    .join("");
}

/** For each area, how it imports a neighbour of the helper. One that imports none may be built alone. */
function modelsFor({ ts, project, checker }: TypedFile, helper: string): Map<string, string> {
  const known = modelsByProject.get(project);
  if (known) return known;
  const models = new Map<string, string>();
  for (const { fileName, statements } of project.program.getSourceFiles()) {
    const area = areaOf(fileName, helper);
    if (inPackages(fileName) || area === ".." || models.has(area)) continue;
    for (const { moduleSpecifier, importClause } of statements.filter(ts.isImportDeclaration)) {
      const module = checker.getSymbolAtLocation(moduleSpecifier)?.valueDeclaration?.getSourceFile();
      const { dir, name } = path.posix.parse(module?.fileName ?? "");
      if (dir === path.posix.dirname(helper) && name !== "index" && !importClause?.isTypeOnly)
        models.set(area, (moduleSpecifier as TypeScript.StringLiteral).text);
    }
  }
  if (!models.has(areaOf(helper, helper)))
    models.set(areaOf(helper, helper), [...models.values()][0] ?? "./");
  modelsByProject.set(project, models);
  return models;
}
