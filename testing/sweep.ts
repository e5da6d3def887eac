import { createRepository, type Files, type TestRepository } from "./repository.ts";

/** A made-up history in which a team replaces one way of writing something, and then slips. */
export interface Sweep {
  /** Statements. `#` stands for a number that differs from place to place. */
  before: string;
  after: string;
  /** What stands at the top of each file, before and after. */
  imports?: [before: string, after?: string];
  /** Other files of the first commit. */
  files?: Files;
  extension?: string;
  /** Whether a later commit adds `src/late`, written the old way. */
  drift?: boolean;
}

export function sweptFile(statement: string, imports: string, id: number): string {
  const body = [1, 2]
    .map((place) => `  {\n    ${statement.replaceAll("#", `${id}${place}`)}\n  }\n`)
    .join("");
  return `${imports}\n\nexport async function task${id}(input) {\n${body}}\n`;
}

export function sweptRepository({
  before,
  after,
  imports = [""],
  files,
  extension = "js",
  drift = true,
}: Sweep): TestRepository {
  const [oldImports, newImports = oldImports] = imports;
  const all = (statement: string, top: string): Files =>
    Object.fromEntries([1, 2, 3].map((id) => [`src/task${id}.${extension}`, sweptFile(statement, top, id)]));
  const repository = createRepository({
    "package.json": '{ "type": "module" }\n',
    "eslint.config.js": 'export default [{ rules: { "no-var": "error" } }];\n',
    ...all(before, oldImports),
    ...files,
  });
  repository.commit("Use the new form", all(after, newImports));
  if (drift) repository.commit("Add a task", { [`src/late.${extension}`]: sweptFile(before, oldImports, 4) });
  return repository;
}
