import type { ActionsSettings } from "../../plans/settings/actions.ts";
import { embedScript } from "../evaluator/embedded.ts";
import { expression, type Job } from "../lock-file.ts";
import { gradesArtifact } from "../runner.ts";
import { factoryCommand, factoryJob, inScript, upload } from "./steps.ts";

/** Longer than any value takes to mature, so that a final grade can be checked against what the run published. */
const KEPT_DAYS = 90;

/** An evaluator may be the repository's own code, so its token only reads. */
export async function gradeJob(root: string, evaluator: string, settings: ActionsSettings): Promise<Job> {
  return factoryJob(settings, {
    name: "Grade",
    needs: ["activate", "settle"],
    if: expression("!cancelled() && needs.activate.result == 'success'"),
    "timeout-minutes": 10,
    permissions: { contents: "read" },
    steps: [
      {
        name: "Grade this run",
        run: factoryCommand("control", "grade-this-run", "--out", inScript("grades")),
        env: { GH_TOKEN: expression("github.token"), ...(await embedScript(root, evaluator)) },
      },
      upload("Publish the grade", "grades", gradesArtifact(expression("github.run_attempt")), KEPT_DAYS),
    ],
  });
}
