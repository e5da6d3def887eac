import { mkdir, readFile } from "node:fs/promises";
import path from "node:path";
import writeFileAtomic from "write-file-atomic";
import type { Caller } from "../checkout/caller.ts";
import type { Queue } from "../factory/factory.ts";
import { checkRepositoryName } from "../plans/repository.ts";
import { builtInProfiles, loadWorker } from "../workers/registry.ts";
import { isChanged } from "../workflows/changes.ts";
import { compile } from "../workflows/compile.ts";
import { readScript, type Script } from "../workflows/evaluator/script.ts";
import { sourcePath } from "../workflows/source.ts";
import { adoptionOf, withRegistration } from "./adoption.ts";
import type { Definition } from "./contract.ts";
import { evaluatorPath, termsOf } from "./definitions.ts";
import { hashPath } from "./evaluator/hashed-path.ts";
import { registeredEvaluators } from "./evaluators.ts";
import { askDefinition } from "./execute.ts";
import { freeze } from "./freeze.ts";

export interface AdoptionOptions {
  /** OWNER/NAME. Default: that of the origin. */
  repo?: string;
  /** Replace evaluators that are already frozen. */
  again?: boolean;
}

export interface Adoption {
  profile: string;
  file: string;
  script: Script;
  definition: Definition;
  action: "frozen" | "kept";
  /** Why it has the baseline that it has. Known only when it is frozen. */
  because?: string;
  /** Whether its workflow's source already names it. */
  registered: boolean;
}

/** Freezes and registers each evaluator, and compiles it into its lock file. `queue` is the local one. */
export async function adoptEvaluators(
  caller: Caller,
  { host, settings }: Queue,
  options: AdoptionOptions,
): Promise<{ plan: Adoption[]; changed: boolean }> {
  const repository = await caller.repository();
  const name = checkRepositoryName(options.repo ?? host.repository.repository);
  const adopted = await Promise.all(
    builtInProfiles.map(async (profile) => ({ profile, adoption: await adoptionOf(repository, profile) })),
  );
  const registrations = await registeredEvaluators(repository.root);
  const ledger = { branch: settings.ledger?.branch, localStore: hashPath(host.store.gitDir) };

  const plan: Adoption[] = [];
  for (const { profile, adoption } of adopted) {
    const file = registrations.get(profile) ?? evaluatorPath(profile);
    const place = { profile, file, registered: registrations.has(profile) };
    // An evaluator kept anywhere else is the team's own, and never ours to replace.
    const isReplaced = options.again && file === evaluatorPath(profile);
    const kept = isReplaced ? undefined : readScript(repository.root, file);
    if (kept) {
      plan.push({ ...place, script: kept, definition: await askDefinition(kept), action: "kept" });
      continue;
    }

    caller.progress(`Freezing the evaluator of ${profile}`);
    const builtIn = await loadWorker(profile);
    if (!builtIn) continue;
    const { measured, because } = await builtIn.baseline(repository, adoption);
    const terms = termsOf(profile, builtIn, { repository: name, adoption, measured, ledger });
    plan.push({ ...place, script: freeze(terms), definition: terms.definition, action: "frozen", because });
  }

  // Nothing is written until now, so that one worker's refusal leaves the others unadopted too.
  await applyAdoption(repository.root, plan);
  const { changes } = await compile(repository.root);
  return { plan, changed: plan.some(({ action }) => action === "frozen") || changes.some(isChanged) };
}

async function applyAdoption(root: string, plan: readonly Adoption[]): Promise<void> {
  for (const { profile, file, script, action, registered } of plan) {
    if (action === "frozen") {
      await mkdir(path.dirname(path.join(root, file)), { recursive: true });
      await writeFileAtomic(path.join(root, file), script.text, { mode: 0o755 });
    }
    if (!registered) {
      const source = path.join(root, sourcePath(profile));
      await writeFileAtomic(source, withRegistration(await readFile(source, "utf8"), file));
    }
  }
}
