import { adoptEvaluators, type Adoption } from "../../graders/adopt.ts";
import type { Invocation, Reply } from "../command.ts";
import { openQueue } from "../open-factory.ts";

export default async function adopt(
  invocation: Invocation<{ again?: boolean; repo?: string }>,
): Promise<Reply> {
  const { options, progress } = invocation;
  const queue = await openQueue(invocation);
  const { plan, changed } = await adoptEvaluators(await invocation.repository(), queue, {
    ...options,
    progress,
  });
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
