import type TypeScript from "typescript";
import { editsOf } from "../../proof/prove.ts";
import type { TypedFile } from "../../types/typed-file.ts";
import { layoutAt } from "../layout.ts";
import { topStatementOf } from "./references.ts";
import { MOST_CHARACTERS, type TypeText } from "./type-text.ts";

export interface Member extends TypeText {
  name: string;
  isOptional: boolean;
}

const MOST_MEMBERS = 12;

/** An object type written in place if it is short, or else as an interface above the statement that uses it. */
export function objectText(
  typed: TypedFile,
  members: readonly Member[],
  place: TypeScript.Node,
  name: string | undefined,
): TypeText | undefined {
  const { ts, source } = typed;
  const lines = members.map(({ name: key, isOptional, text }) => `${key}${isOptional ? "?" : ""}: ${text}`);
  const imports = editsOf(members.map((member) => ({ edits: member.imports })));
  if (lines.length === 0 || members.some(({ name: key }) => !/^[\w$]+$/.test(key))) return undefined;
  const inline = `{ ${lines.join("; ")} }`;
  if (inline.length <= MOST_CHARACTERS) return { text: inline, imports };
  // In a script an interface would be global.
  if (!name || lines.length > MOST_MEMBERS || !ts.isExternalModule(source) || !isFree(typed, name))
    return undefined;

  const { text } = source;
  const statement = topStatementOf(typed, place);
  let start = statement.getStart();
  for (const { pos, end } of (ts.getLeadingCommentRanges(text, statement.pos) ?? []).toReversed())
    if (/^[ \t]*\r?\n[ \t]*$/.test(text.slice(end, start))) start = pos;
  if (text[start - 1] !== "\n") return undefined;
  const { newline, step } = layoutAt(text, start);
  const end = /;\s*$/m.test(text) ? ";" : "";
  const body = lines.map((line) => step + line + end);
  const usesAliases = /^(export )?type \w+ = \{/m.test(text) && !/^(export )?interface /m.test(text);
  const declaration = usesAliases
    ? [`type ${name} = {`, ...body, `}${end}`]
    : [`interface ${name} {`, ...body, "}"];
  // Two interfaces of one name would merge without an error.
  const edit = {
    range: [start, start] as const,
    text: [...declaration, "", ""].join(newline),
    declares: name,
  };
  return { text: name, imports: [...imports, edit] };
}

/** The name must mean nothing else here, nor be the name of another type of the project. */
function isFree({ ts, checker, source, project }: TypedFile, name: string): boolean {
  const meaning = ts.SymbolFlags.Type | ts.SymbolFlags.Value;
  const exported = new RegExp(`\\bexport (interface|type|class) ${name}\\b`);
  return (
    /^[A-Z]\w{2,}$/.test(name) &&
    !checker.resolveName(name, source, meaning, false) &&
    !new RegExp(`\\b(interface|type|class) ${name}\\b`).test(source.text) &&
    !project.program.getSourceFiles().some((each) => !each.isDeclarationFile && exported.test(each.text))
  );
}

/** `Receipt` for `receipt`, and for an element of `receipts`. Words such as `data` name nothing. */
export function typeNameFor(variable: string, isElement: boolean): string | undefined {
  const bare = variable.replace(/^(selected|current|active|editing|all|new|filtered|sorted)(?=[A-Z])/, "");
  const singular = bare.replace(/ies$/, "y").replace(/(?<=ss|sh|ch|x)es$|(?<![su])s$|(?<=.)List$/, "");
  const name = isElement ? singular : bare;
  if (
    (isElement && singular === bare) ||
    /^(data|item|value|obj|res|result|row|response|entry|.?.)$/i.test(name)
  )
    return undefined;
  return name.charAt(0).toUpperCase() + name.slice(1);
}
