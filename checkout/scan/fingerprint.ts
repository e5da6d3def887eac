import type { Linter, SourceCode } from "eslint";
import { sha256 } from "../../plans/hash.ts";

interface Node {
  type: string;
  range: [number, number];
  id?: { name?: string } | null;
  key?: { name?: string } | null;
}

const LONGEST_SNIPPET = 300;
const directiveComment = /\/\/\s*eslint-.*|\/\*\s*eslint-.*?\*\//g;
/** What formatters change. */
const layout = /[\s;,'"`]/g;

const shortHash = (text: string): string => sha256(text).slice(0, 16);

/** The first holder of a key gets the key itself; later ones get it numbered. */
export function numberer(within: "file" | "scan"): (key: string) => string {
  const seen = new Map<string, number>();
  return (key) => {
    const earlier = seen.get(key) ?? 0;
    seen.set(key, earlier + 1);
    return earlier === 0 ? key : shortHash(`${key} ${within} ${earlier}`);
  };
}

/** Names a file's messages, given in source order, by rule, message, enclosing declarations and line of code. */
export function identifier(
  text: string,
  parsed: SourceCode | undefined,
): (message: Linter.LintMessage) => string {
  const body = text.replace(/^\uFEFF/, "");
  const lines = body.split(/\r\n|[\r\n\u2028\u2029]/);
  // After a processor, the tree is that of one block and not of the file.
  const source = parsed?.text === body && parsed.ast.type === "Program" ? parsed : undefined;
  const starts = [
    0,
    ...Array.from(body.matchAll(/\r\n|[\r\n\u2028\u2029]/g), (end) => end.index + end[0].length),
  ];
  const numbered = numberer("file");
  let current = { line: NaN, snippetAt: snippetsOf("") };
  const snippetAt = (line: number, column: number): string => {
    if (current.line !== line) current = { line, snippetAt: snippetsOf(lines[line - 1] ?? "") };
    return current.snippetAt(column);
  };

  return ({ ruleId, messageId, message, line, column }) => {
    const scope = source ? namesAround(source, (starts[line - 1] ?? 0) + column - 1) : [];
    // Messages may quote line numbers.
    const kind = messageId ?? message.replace(/\d+/g, "");
    return numbered(shortHash(JSON.stringify([ruleId, kind, scope, snippetAt(line, column)])));
  };
}

const bare = (code: string): string => code.replace(directiveComment, "").replace(layout, "");

/** The code near each column of a line. A minified line has a message every few columns, so it is stripped once. */
function snippetsOf(line: string): (column: number) => string {
  if (line.length > LONGEST_SNIPPET && line.includes("eslint-"))
    return (column) => bare(line.slice(column - 1, column - 1 + LONGEST_SNIPPET));
  const stripped = bare(line);
  if (line.length <= LONGEST_SNIPPET) return () => stripped;
  const keptBefore = new Uint32Array(line.length + 1);
  for (let index = 0, kept = 0; index < line.length; index++) {
    if (line[index] === stripped[kept]) kept++;
    keptBefore[index + 1] = kept;
  }
  return (column) =>
    column < 1
      ? ""
      : stripped.slice(keptBefore[column - 1] ?? Infinity, keptBefore[column - 1 + LONGEST_SNIPPET]);
}

function namesAround({ ast, visitorKeys }: SourceCode, offset: number): string[] {
  const names: string[] = [];
  let node = ast as Node | undefined;
  while (node) {
    const name = node.id?.name ?? node.key?.name;
    if (name) names.push(name);
    const fields = node as unknown as Record<string, Node | (Node | null)[] | null>;
    const keys = visitorKeys[node.type] ?? [];
    node = undefined;
    for (const key of keys) node ??= nodeAt(fields[key], offset);
  }
  return names;
}

/** By bisection, since a generated file can have a message in each of thousands of siblings. */
function nodeAt(children: Node | (Node | null)[] | null | undefined, offset: number): Node | undefined {
  const siblings = Array.isArray(children) ? children : [children];
  let [low, high] = [0, siblings.length - 1];
  while (low <= high) {
    const middle = (low + high) >> 1;
    const node = siblings[middle];
    if (!node?.range) return undefined;
    if (offset < node.range[0]) high = middle - 1;
    else if (offset >= node.range[1]) low = middle + 1;
    else return node;
  }
  return undefined;
}
