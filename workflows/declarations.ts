import path from "node:path";
import { parse } from "yaml";
import { packageFile } from "../checkout/package-files.ts";
import { readTextIfPresent } from "../checkout/text-file.ts";
import type { WorkerDeclaration } from "../plans/declaration.ts";
import { FactoryError } from "../plans/errors.ts";

interface Frontmatter {
  tools: {
    "work-queue": { memory?: { name: string; path: string; "branch-prefix": string; schema: object } };
  };
  "safe-outputs": Record<string, { max?: number; labels?: string[] } | null>;
}

/** A worker's declaration: from the repository's own workflow source if it has one, else from ours. */
export async function readDeclaration(root: string, profile: string): Promise<WorkerDeclaration> {
  const text =
    (await readTextIfPresent(path.join(root, ".github/workflows", `${profile}.md`))) ??
    (await readTextIfPresent(packageFile(`workflows/sources/${profile}.md`)));
  const [, yaml, body] = /^---\r?\n(.*?)^---\r?$(.*)/ms.exec(text ?? "") ?? [];
  if (yaml === undefined || body === undefined) {
    throw new FactoryError(
      "no_worker",
      `No worker is declared as ${profile}.`,
      `Write .github/workflows/${profile}.md.`,
    );
  }
  const frontmatter = parse(yaml) as Frontmatter;
  const { memory } = frontmatter.tools["work-queue"];
  return {
    profile,
    pool: "default",
    outputs: Object.fromEntries(
      Object.entries(frontmatter["safe-outputs"]).map(([name, output]) => [
        name.replaceAll("-", "_"),
        { max: 1, ...output },
      ]),
    ),
    memory: memory && {
      name: memory.name,
      path: memory.path,
      branchPrefix: memory["branch-prefix"],
      maxBytes: 262_144,
      schema: memory.schema,
    },
    instructions: body.trim(),
  };
}
