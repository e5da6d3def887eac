import { githubName } from "../../factory/hosts/origin.ts";
import { plural } from "../../prompts/markdown.ts";
import { examineSetup } from "../../workflows/doctor.ts";
import { columns } from "../columns.ts";
import type { Invocation, Reply } from "../command.ts";
import { openGitHubQueue } from "../open-github-factory.ts";

export default async function doctor(invocation: Invocation<{ repo?: string }>): Promise<Reply> {
  const checks = await examineSetup((await invocation.repository()).root, async () =>
    openGitHubQueue(await githubName(invocation, invocation.options.repo)),
  );
  const problems = checks.filter(({ status }) => status === "problem").length;
  const rows = checks.flatMap((check) => [
    [check.status, check.name, check.message],
    ...(check.status === "ok" ? [] : [["", "", check.remedy]]),
  ]);
  const verdict = problems > 0 ? `${plural(problems, "problem")} to fix.` : "No problems found.";
  return {
    json: { ok: problems === 0, checks },
    exitCode: problems > 0 ? 1 : 0,
    text: () => [...columns(rows), "", verdict].join("\n"),
  };
}
