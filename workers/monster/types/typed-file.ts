import type TypeScript from "typescript";
import { firstIndex } from "../../first-index.ts";
import type { Range } from "../../text-edits.ts";
import { compilerPath, type Compiler, type Project } from "./project.ts";

/** A file in its project's current program. It is stale after the next edit. */
export interface TypedFile {
  ts: Compiler;
  project: Project;
  checker: TypeScript.TypeChecker;
  source: TypeScript.SourceFile;
}

export function typedFile(project: Project | undefined, file: string): TypedFile | undefined {
  const source = project?.program.getSourceFile(compilerPath(file));
  return project && source && { ts: project.ts, project, checker: project.program.getTypeChecker(), source };
}

/** The innermost node that holds a range. */
export function nodeAt({ source }: Pick<TypedFile, "source">, [start, end]: Range): TypeScript.Node {
  const enter = (child?: TypeScript.Node): TypeScript.Node | undefined =>
    child && end <= child.end && child.getStart(source) <= start ? within(child) : undefined;
  const within = (node: TypeScript.Node): TypeScript.Node =>
    node.forEachChild(enter, (list) => enter(list[firstIndex(list, (each) => each.end >= end)])) ?? node;
  return within(source);
}

export const rangeOf = (node: TypeScript.Node): Range => [node.getStart(), node.end];

type StrictFlag = "noImplicitAny" | "strictNullChecks" | "strictFunctionTypes" | "useUnknownInCatchVariables";

/** From version 6 on, `strict` is the default. */
export function isOn({ ts, project }: TypedFile, flag: StrictFlag): boolean {
  const { options } = project.config.parsed;
  return options[flag] ?? options.strict ?? parseInt(ts.version) >= 6;
}
