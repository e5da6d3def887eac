import { ESLint, type Rule } from "eslint";
import { RepositoryConfig } from "../workers/refiner/lab/repository-config.ts";
import { Rig } from "../workers/refiner/lab/rig.ts";
import { openSubject } from "../workers/refiner/lab/subject.ts";
import { Trial } from "../workers/refiner/lab/trial.ts";
import { loadSandbox } from "../workers/refiner/oracles/sandbox.ts";

/** Runs a rule in this process, under this project's ESLint and an empty config. */
export async function trialsOf(
  rule: Rule.RuleModule,
  id = "test/rule",
): Promise<(code: string, filename?: string) => Trial> {
  await loadSandbox();
  const repository = new RepositoryConfig(process.cwd(), new ESLint({ overrideConfigFile: true }), ".", []);
  const rig = new Rig(await openSubject(repository, { id, rule, sourceText: "", filenames: [] }), "prepared");
  return (code, filename = "example.js") => new Trial(rig, { code, filename });
}
