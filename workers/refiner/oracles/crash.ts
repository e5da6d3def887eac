import type { Oracle } from "./oracle.ts";

/** The rule wanted a program and was given none, which is our doing. */
export const lacksTypes = ({ message }: Error): boolean =>
  /type information|parserServices|getTypeChecker|getTypeAtLocation|esTreeNodeToTSNodeMap|reading 'program'/.test(
    message,
  );

export const throws: Oracle = ({ outcome, linter }) => {
  if (outcome.state !== "crashed" || (!linter.subject.typed && lacksTypes(outcome.error))) return undefined;
  const {
    name,
    message,
    stack = "",
    currentNode,
  } = outcome.error as Error & {
    currentNode?: { loc: { start: { line: number; column: number } } };
  };
  const problem = message.replace(/\nOccurred while linting[^]*/, "").replace(/\s+/g, " ");
  const [, thrower = ""] = /^\s+at (?:\w+\.)?(\S+) \(/m.exec(stack) ?? [];
  const { line = 1, column = 0 } = currentNode?.loc.start ?? {};
  // What the engine quotes is part of the rule. What a rule quotes is part of the snippet.
  const gist = name === "TypeError" ? problem : problem.replace(/(["'`/]).*\1|\d+/g, "_");
  return {
    observed: `The rule throws ${name}: ${problem}`,
    cause: `${thrower} ${gist}`,
    line,
    column: column + 1,
  };
};
