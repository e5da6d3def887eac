import { readSettings } from "../../checkout/settings.ts";
import { localStore } from "../../factory/hosts/local/host.ts";
import { localIdentity } from "../../factory/hosts/local/identity.ts";
import { applyAdoption, planAdoption, type Adoption } from "../../graders/adopt.ts";
import { checkRepositoryName } from "../../plans/repository.ts";
import { applyChanges } from "../../workflows/changes.ts";
import { planCompilation } from "../../workflows/compile.ts";
import type { Invocation, Reply } from "../command.ts";

export default async function adopt(
  invocation: Invocation<{ again?: boolean; repo?: string }>,
): Promise<Reply> {
  const { options, progress } = invocation;
  const repository = await invocation.repository();
  const name = checkRepositoryName(options.repo ?? (await localIdentity(repository)).repository);
  const { ledger } = await readSettings(repository.root);
  const plan = await planAdoption(repository, {
    name,
    progress,
    again: options.again ?? false,
    ledger: { branch: ledger?.branch, localStore: localStore(repository).gitDir },
  });
  await applyAdoption(repository.root, plan);
  const { changes } = await planCompilation(repository.root);
  await applyChanges(repository.root, changes);

  const changed =
    plan.some(({ action }) => action === "frozen") || changes.some(({ status }) => status !== "current");
  const next = changed
    ? "Commit .github. From then on each workflow run publishes its grade."
    : "Nothing changed. `eslint-factory adopt --again` starts a new generation.";
  return {
    json: {
      evaluators: plan.map(
        ({ worker, file, script, action, because, definition: { adoption, baseline } }) => {
          return { worker, path: file, digest: script.digest, action, adoption, baseline, because };
        },
      ),
    },
    text: () => [...plan.map(describeAdoption), next].join("\n\n"),
  };
}

function describeAdoption({
  worker,
  file,
  action,
  because,
  definition: { adoption, baseline },
}: Adoption): string {
  return [
    `${worker}: ${action} at ${file}`,
    `  adopted in ${adoption.commit.slice(0, 12)} on ${adoption.adoptedAt.slice(0, 10)}`,
    `  ${[baseline.mode, because].filter(Boolean).join(": ")}`,
  ].join("\n");
}
