import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from "yaml";
import { describeError, FactoryError } from "../plans/errors.ts";

const MOST_CHARACTERS = 100_000;

/** A Markdown file that opens with YAML. */
export interface Frontmatter {
  data: unknown;
  body: string;
  /** An error that gives the line of each problem. A problem opens with its place, such as `"on.schedule"`. */
  refusal(problems: readonly string[]): FactoryError;
}

export function splitFrontmatter(text: string): { yaml: string; body: string } | undefined {
  // The opening fence stays with the YAML, so that its line numbers are the file's.
  const [, yaml, body] =
    /^(\s*---[ \t]*\n(?:.*?\n)??)---[ \t]*(?:\n|$)(.*)/s.exec(text.replace(/\r\n?/g, "\n")) ?? [];
  return yaml === undefined || body === undefined ? undefined : { yaml, body: body.trim() };
}

export function parseFrontmatter(file: string, text: string): Frontmatter {
  const invalid = (problems: string[]): FactoryError =>
    new FactoryError(
      "bad_workflow",
      [`${file} is not valid:`, ...problems].join("\n  - "),
      "Correct these lines. docs/workflows.md lists every key.",
    );
  const parts = splitFrontmatter(text);
  if (!parts) throw invalid(["line 1: it must open with YAML between two lines of ---, saved as UTF-8"]);
  if (parts.yaml.length > MOST_CHARACTERS)
    throw invalid([`line 1: its YAML is over ${MOST_CHARACTERS} characters`]);

  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => lineCounter.linePos(offset).line;
  const document = parseDocument(parts.yaml, { lineCounter, prettyErrors: false, stringKeys: true });
  // Later syntax errors usually follow from the first, so only that one is shown.
  const [fault] = [...document.errors, ...document.warnings];
  if (fault) throw invalid([`line ${lineAt(fault.pos[0])}: ${fault.message}`]);

  let data: unknown;
  try {
    // The round trip refuses an alias that contains itself.
    data = JSON.parse(JSON.stringify(document.toJS()));
  } catch (error) {
    throw invalid([`line 1: its aliases cannot be expanded (${describeError(error).split("\n")[0]})`]);
  }

  function refusal(problems: readonly string[]): FactoryError {
    const places = [...placesIn(document.contents, "")];
    const located = problems.map((problem) => {
      const named = problem.replace(/^"/, "");
      // A missing key has no line, so its nearest parent stands for it.
      const nearest = places.findLast(
        ({ place }) => named.startsWith(place) && /[." ]/.test(named.charAt(place.length)),
      );
      return { problem, line: lineAt(nearest?.offset ?? 0) };
    });
    return invalid(
      located.sort((a, b) => a.line - b.line).map(({ line, problem }) => `line ${line}: ${problem}`),
    );
  }
  return { data, body: parts.body, refusal };
}

/** Every key and list member as a dotted path, parents first. */
function* placesIn(node: unknown, prefix: string): Generator<{ place: string; offset: number }> {
  if (isMap(node)) {
    for (const { key, value } of node.items) {
      if (!isScalar(key)) continue;
      yield { place: `${prefix}${key.value}`, offset: key.range?.[0] ?? 0 };
      yield* placesIn(value, `${prefix}${key.value}.`);
    }
  } else if (isSeq(node)) {
    for (const [index, member] of node.items.entries()) {
      if (isNode(member)) yield { place: `${prefix}${index}`, offset: member.range?.[0] ?? 0 };
      yield* placesIn(member, `${prefix}${index}.`);
    }
  }
}
