import { mkdir, readFile } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import writeFileAtomic from "write-file-atomic";
import type { Repository } from "../checkout/repository.ts";
import type { Queue } from "../factory/factory.ts";
import { checkRepositoryName } from "../plans/repository.ts";
import { builtInProfiles, loadWorker } from "../workers/registry.ts";
import { applyChanges } from "../workflows/changes.ts";
import { planCompilation } from "../workflows/compile.ts";
import { readScript, type Script } from "../workflows/evaluator/script.ts";
import { sourcePath } from "../workflows/source.ts";
import { adoptionOf, withRegistration } from "./adoption.ts";
import type { Definition } from "./contract.ts";
import { evaluatorPath, termsOf } from "./definitions.ts";
import { registeredEvaluators } from "./evaluators.ts";
import { askDefinition } from "./execute.ts";
import { freeze } from "./freeze.ts";

interface AdoptionOptions {
  /** owner/name */
  name: string;
  ledger: { branch?: string; localStore: string };
  /** Replace evaluators that are already frozen. */
  again: boolean;
  progress(message: string): void;
}

export interface Adoption {
  worker: string;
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
  repository: Repository,
  { host, settings }: Queue,
  { repo, again = false, progress }: { repo?: string; again?: boolean; progress(message: string): void },
): Promise<{ plan: Adoption[]; changed: boolean }> {
  const name = checkRepositoryName(repo ?? host.repository.repository);
  const ledger = { branch: settings.ledger?.branch, localStore: host.store.gitDir };
  const plan = await planAdoption(repository, { name, progress, again, ledger });
  await applyAdoption(repository.root, plan);
  const { changes } = await planCompilation(repository.root);
  await applyChanges(repository.root, changes);
  const changed =
    plan.some(({ action }) => action === "frozen") || changes.some(({ status }) => status !== "current");
  return { plan, changed };
}

/** Writes nothing, so that one worker's refusal leaves the others unadopted too. */
async function planAdoption(repository: Repository, options: AdoptionOptions): Promise<Adoption[]> {
  const adopted = await Promise.all(
    builtInProfiles.map(async (worker) => ({ worker, adoption: await adoptionOf(repository, worker) })),
  );
  const registrations = await registeredEvaluators(repository.root);
  const ledger = { ...options.ledger, localStore: withoutHome(options.ledger.localStore) };

  const plan: Adoption[] = [];
  for (const { worker, adoption } of adopted) {
    const file = registrations.get(worker) ?? evaluatorPath(worker);
    const place = { worker, file, registered: registrations.has(worker) };
    // An evaluator kept anywhere else is the team's own, and never ours to replace.
    const isReplaced = options.again && file === evaluatorPath(worker);
    const kept = isReplaced ? undefined : readScript(repository.root, file);
    if (kept) {
      plan.push({ ...place, script: kept, definition: await askDefinition(kept), action: "kept" });
      continue;
    }

    options.progress(`Freezing the evaluator of ${worker}`);
    const builtIn = await loadWorker(worker);
    if (!builtIn) continue;
    const { measured, because } = await builtIn.baseline(repository, adoption);
    const terms = termsOf(worker, builtIn, { repository: options.name, adoption, measured, ledger });
    plan.push({ ...place, script: freeze(terms), definition: terms.definition, action: "frozen", because });
  }
  return plan;
}

/** The scripts get committed, and need not tell the world a user's name. */
function withoutHome(folder: string): string {
  return folder.startsWith(os.homedir() + path.sep) ? path.relative(os.homedir(), folder) : folder;
}

async function applyAdoption(root: string, plan: readonly Adoption[]): Promise<void> {
  for (const { worker, file, script, action, registered } of plan) {
    if (action === "frozen") {
      await mkdir(path.dirname(path.join(root, file)), { recursive: true });
      await writeFileAtomic(path.join(root, file), script.text, { mode: 0o755 });
    }
    if (!registered) {
      const source = path.join(root, sourcePath(worker));
      await writeFileAtomic(source, withRegistration(await readFile(source, "utf8"), file));
    }
  }
}
