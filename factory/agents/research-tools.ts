import { Type } from "@sinclair/typebox";
import type { Repository } from "../../checkout/repository.ts";
import { closed } from "../../plans/schema.ts";
import { intentOf } from "./claim-calls.ts";
import type { AgentRules } from "../../workers/worker.ts";
import type { WorkerSession } from "./session.ts";
import { refuse, tool, type Tool } from "../../workers/tool.ts";
import { workspacePatch } from "./workspace.ts";

const MOST_DIAGNOSTICS = 200;

/** Tools that stage nothing. They give an agent what the built-in engine knows, and let it try the gates. */
export function researchTools(session: WorkerSession, rules?: AgentRules): Tool[] {
  const { source, settings } = session.workplace;
  const workspace: Repository = { ...source, root: session.workspace };

  const scan = tool(
    "scan",
    "Runs the repository's own ESLint on your working folder.",
    closed({
      files: Type.Optional(Type.Array(Type.String())),
      rule: Type.Optional(Type.String({ description: "List only this rule's findings." })),
    }),
    async ({ files, rule }) => {
      const { scan } = await import("../../checkout/scan/scan.ts");
      const result = await scan(workspace, settings.scan, { files, cache: false });
      const { verdict, errors, warnings, cause, diagnostics } = result;
      const listed = diagnostics.filter(({ ruleId }) => ruleId === (rule ?? ruleId));
      const shown = listed.slice(0, MOST_DIAGNOSTICS).map(({ file, line, ruleId, message, fix }) => ({
        file,
        line,
        ruleId,
        message,
        fixable: Boolean(fix),
      }));
      return { verdict, errors, warnings, cause, diagnostics: shown, omitted: listed.length - shown.length };
    },
  );

  const trial = (name: string): Tool =>
    tool(
      name,
      "Puts your working folder's changes through the checks of create_pull_request, without staging them.",
      closed({}),
      async () => {
        const [claim = refuse("There is no Claim", "Stop.")] = session.briefing.assignment.claims;
        const patch = await workspacePatch(session);
        const args = { title: "Trial", body: "Trial.", branch: "trial", patch };
        await intentOf(session, claim, { tool: "create_pull_request", args }, []);
        return { passed: true };
      },
    );

  return [scan, ...(rules?.tools(workspace, session.workplace, trial) ?? [])];
}
