import type { Static, TSchema } from "@sinclair/typebox";
import { parse, printParseErrorCode, visit } from "jsonc-parser";
import { FactoryError } from "../errors.ts";
import { schemaProblems } from "../schema.ts";

const syntax = { allowTrailingComma: true, allowEmptyContent: true };

/** Reads a JSON file that people edit: comments and trailing commas are fine, a repeated key is not. */
export function parseSettings<Schema extends TSchema>(
  file: string,
  text: string,
  schema: Schema,
): Static<Schema> {
  const syntaxProblems = findSyntaxProblems(text);
  if (syntaxProblems.length > 0) throw badSettings(file, syntaxProblems, "Correct the JSON, saved as UTF-8.");

  const value: unknown = parse(text, [], syntax) ?? {};
  const problems = schemaProblems(schema, value);
  if (problems.length > 0) throw badSettings(file, problems, "Correct or remove these keys.");
  return value as Static<Schema>;
}

export function badSettings(file: string, problems: string[], remedy: string): FactoryError {
  return new FactoryError("bad_settings", [`${file} is not valid:`, ...problems].join("\n  - "), remedy);
}

function findSyntaxProblems(text: string): string[] {
  const errors: string[] = [];
  const repeats: string[] = [];
  const open: Set<string>[] = [];
  visit(
    text,
    {
      onObjectBegin: () => void open.push(new Set()),
      onObjectEnd: () => void open.pop(),
      onObjectProperty(key, _offset, _length, line) {
        if (open.at(-1)?.has(key)) repeats.push(`line ${line + 1}: "${key}" is set twice`);
        open.at(-1)?.add(key);
      },
      onError(code, _offset, _length, line, column) {
        const words = printParseErrorCode(code)
          .replace(/\B[A-Z]/g, " $&")
          .toLowerCase();
        errors.push(`line ${line + 1}, column ${column + 1}: ${words}`);
      },
    },
    syntax,
  );
  // Syntax errors after the first are its echoes.
  return errors.length > 0 ? errors.slice(0, 1) : repeats;
}
