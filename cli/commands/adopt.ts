import { adoptEvaluators, type Adoption, type AdoptionOptions } from "../../graders/adopt.ts";
import type { Invocation, Reply } from "../command.ts";
import { openQueue } from "../open-factory.ts";

export default async function adopt(invocation: Invocation<AdoptionOptions>): Promise<Reply> {
  const { plan, changed } = await adoptEvaluators(
    invocation,
    await openQueue(invocation),
    invocation.options,
  );
  const next = changed
    ? "Commit .github. From then on each workflow run publishes its grade."
    : "Nothing changed. `eslint-factory adopt --again` starts a new generation.";
  const evaluators = plan.map(({ profile, file, script, action, because, definition }) => {
    const { adoption, baseline } = definition;
    return { worker: profile, path: file, digest: script.digest, action, adoption, baseline, because };
  });
  return { json: { evaluators }, text: () => [...plan.map(describeAdoption), next].join("\n\n") };
}

function describeAdoption({ profile, file, action, because, definition }: Adoption): string {
  const { adoption, baseline } = definition;
  return [
    `${profile}: ${action} at ${file}`,
    `  adopted in ${adoption.commit.slice(0, 12)} on ${adoption.adoptedAt.slice(0, 10)}`,
    `  ${[baseline.mode, because].filter(Boolean).join(": ")}`,
  ].join("\n");
}
