import path from "node:path";
import type { ParameterExpansionPart, ParsedScript, Word, WordPart } from "unbash";
import { folderAfter, isKnown, UNKNOWN } from "./steps.ts";

export interface WordContext {
  folder: string;
  /** The top of the checkout. */
  root: string;
  variables: ReadonlyMap<string, string>;
  /** $0, $1 and so on. */
  args: readonly string[];
  /** The shell of Yarn 2 and later reads `**` and lists in a glob as ESLint does. */
  isYarnShell: boolean;
}

/** A stretch of a word. Only the result of an unquoted expansion splits, and only unquoted text is a glob. */
interface Piece {
  text: string;
  kind: "literal" | "glob" | "expansion" | "break";
}

/** The arguments that `sh` makes of a word. It has neither `**` nor braces: ESLint reads those if nothing matches. */
export async function expandWord(word: Word, context: WordContext): Promise<string[]> {
  const fields: Piece[][] = [[]];
  for (const piece of piecesOf(word, context)) {
    if (piece.kind === "break") fields.push([]);
    else if (piece.kind !== "expansion") fields.at(-1)?.push(piece);
    else {
      for (const [index, text] of piece.text.split(/\s+/).entries()) {
        if (index > 0) fields.push([]);
        if (text) fields.at(-1)?.push({ text, kind: "glob" });
      }
    }
  }
  const expanded = fields.filter((field) => field.length > 0).map((field) => expandGlob(field, context));
  return (await Promise.all(expanded)).flat();
}

/** A word's value where nothing splits and no glob expands, as in an assignment. */
export function textOf(word: Word, context: WordContext): string {
  return joined(piecesOf(word, context));
}

const joined = (pieces: readonly Piece[]): string => pieces.map(({ text }) => text).join("");

function piecesOf(word: Word, context: WordContext): Piece[] {
  return (
    word.parts?.flatMap((part) => piecesOfPart(part, context)) ?? [{ text: word.value, kind: "literal" }]
  );
}

function piecesOfPart(part: WordPart, context: WordContext): Piece[] {
  switch (part.type) {
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      return [{ text: part.value, kind: "literal" }];
    case "Glob":
      return [{ text: part.text, kind: "glob" }];
    case "BraceExpansion":
      return part.parts
        ? [
            { text: "{", kind: "literal" },
            ...part.parts.flatMap((inner) => piecesOfPart(inner, context)),
            { text: "}", kind: "literal" },
          ]
        : [{ text: part.text, kind: "glob" }];
    case "ExtendedGlob":
      return [{ text: part.text, kind: "literal" }];
    case "DoubleQuoted": {
      const pieces = part.parts.flatMap((inner) => piecesOfPart(inner, context));
      if (part.parts.length === 0) return [{ text: "", kind: "literal" }];
      return pieces.map((piece) => (piece.kind === "break" ? piece : { ...piece, kind: "literal" }));
    }
    case "SimpleExpansion":
      return parameter(part.text.slice(1), context);
    case "ParameterExpansion":
      return withOperation(part, context);
    case "CommandExpansion":
      return [{ text: outputOf(part.script, context), kind: "expansion" }];
    default:
      return [{ text: UNKNOWN, kind: "literal" }];
  }
}

/** A variable that no script sets is empty, so that the answer does not depend on who asks. */
function parameter(name: string, { args, folder, variables }: WordContext): Piece[] {
  if (name === "@" || name === "*") {
    const each = args.slice(1).flatMap((text): Piece[] => [
      { text: " ", kind: "break" },
      { text, kind: "expansion" },
    ]);
    return each.slice(1);
  }
  const given = /^\d+$/.test(name)
    ? args[Number(name)]
    : name === "BASH_SOURCE"
      ? args[0]
      : variables.get(name);
  return [{ text: name === "PWD" ? folder : (given ?? ""), kind: "expansion" }];
}

function withOperation(part: ParameterExpansionPart, context: WordContext): Piece[] {
  const { operation, prefix } = part;
  const value = parameter(part.parameter, context);
  if (prefix || (operation && operation.type !== "Default")) return [{ text: UNKNOWN, kind: "literal" }];
  if (!operation) return value;
  const isSet = joined(value) !== "";
  const usesOperand = operation.operator.endsWith("+") ? isSet : !isSet;
  return usesOperand ? [{ text: textOf(operation.operand, context), kind: "expansion" }] : value;
}

/** The output of the few commands that only say where something is. */
function outputOf(script: ParsedScript | undefined, context: WordContext): string {
  const only = script?.commands.length === 1 ? script.commands[0]?.command : undefined;
  let { folder } = context;
  for (const command of only?.type === "AndOr" ? only.commands : [only]) {
    if (command?.type !== "Command" || !command.name) break;
    const args = command.args.map((word) => (word.type === "Word" ? textOf(word, context) : UNKNOWN));
    const last = args.at(-1) ?? UNKNOWN;
    if (command.name.value === "pwd") return folder;
    if (command.name.value === "dirname" && isKnown(last)) return path.dirname(last);
    if (last === "--show-toplevel") return context.root;
    if (command.name.value !== "cd") break;
    folder = folderAfter(folder, last);
  }
  return UNKNOWN;
}

async function expandGlob(field: readonly Piece[], { folder, isYarnShell }: WordContext): Promise<string[]> {
  const text = joined(field);
  const isGlob = field.some((piece) => piece.kind === "glob" && /[*?[]/.test(piece.text));
  if (!isGlob || (isYarnShell && /\*\*|[{(]/.test(text)) || !isKnown(text + folder)) return [text];
  // Loaded late: most scripts quote their globs, and a cached scan should not pay for the others.
  const { glob, escapePath } = await import("tinyglobby");
  const pattern = field
    .map((piece) =>
      piece.kind === "glob"
        ? piece.text.replace(/[(){}]/g, "\\$&").replace(/\[!/g, "[^")
        : escapePath(piece.text),
    )
    .join("")
    .replace(/\*{2,}/g, "*")
    // Only a dot matches the dot that begins a name.
    .replace(/(?<=^|\/)\[\^/g, "[^.");
  const matches = await glob(pattern, {
    cwd: folder,
    onlyFiles: false,
    onlyDirectories: text.endsWith("/"),
    expandDirectories: false,
    braceExpansion: false,
    extglob: false,
  });
  return matches.length > 0 ? matches.map((match) => match.replace(/\/$/, "")).sort() : [text];
}
