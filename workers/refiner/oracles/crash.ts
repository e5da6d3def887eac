import type { Example } from "../reproducer.ts";
import type { Node } from "../syntax/nodes.ts";
import type { Oracle } from "./oracle.ts";

/** The rule needed type information that we did not give it, so the error is not its bug. */
export const lacksTypes = ({ message }: Error): boolean =>
  /type information|parserServices|getTypeChecker|getTypeAtLocation|esTreeNodeToTSNodeMap|reading 'program'/.test(
    message,
  );

/** A rule that rejects a file which its settings or options name is complaining of the test's setup. */
function rejectsItsSetup({ name, message }: Error, { settings, options }: Example): boolean {
  const paths = JSON.stringify([settings, options]).match(/[^"]*\/[^"]*\.\w+(?=")/g) ?? [];
  return name === "Error" && paths.some((file) => message.split("\n", 1).join("").includes(file));
}

export const throws: Oracle = ({ outcome, linter, example }) => {
  if (outcome.state !== "crashed" || (!linter.subject.hasTypes(example) && lacksTypes(outcome.error)))
    return undefined;
  if (rejectsItsSetup(outcome.error, example)) return undefined;
  const { name, message, stack = "", currentNode } = outcome.error as Error & { currentNode?: Node };
  const problem = message.replace(/\nOccurred while linting[^]*/, "").replace(/\s+/g, " ");
  const [, thrower = ""] = /^\s+at (?:\w+\.)?(\S+) \(/m.exec(stack) ?? [];
  const { line = 1, column = 0 } = currentNode?.loc.start ?? {};
  // A TypeError quotes the rule's code, which identifies the bug. Other errors quote the snippet, which does not.
  const gist = name === "TypeError" ? problem : problem.replace(/(["'`/]).*\1|\d+/g, "_");
  return {
    observed: `The rule throws ${name}: ${problem}`,
    cause: `${thrower} ${gist}`,
    site: siteOf(stack),
    line,
    column: column + 1,
  };
};

/** The innermost function that is not a package's. Its line would not outlive an edit. */
function siteOf(stack: string): string | undefined {
  const frames = [...stack.matchAll(/^\s+at (?:(?:async )?(?:\w+\.)?(\S+)[^(\n]* \()?(.+):\d+:\d+\)?$/gm)];
  const [, name = "", file] = frames.find(([, , each = ""]) => !/node_modules|^node:/.test(each)) ?? [];
  return file && `${file} ${name}`;
}
