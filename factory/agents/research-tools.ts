import { Type } from "@sinclair/typebox";
import type { Repository } from "../../checkout/repository.ts";
import { closed } from "../../plans/schema.ts";
import { intentOf } from "./claim-calls.ts";
import { AgentReproducer } from "./output-schemas.ts";
import type { WorkerSession } from "./session.ts";
import { refuse, tool, type Tool } from "./tool.ts";
import { workspacePatch } from "./workspace.ts";

const MOST_DIAGNOSTICS = 200;

/** Tools that stage nothing. They give an agent what the built-in engine knows, and let it try the gates. */
export function researchTools(session: WorkerSession): Tool[] {
  const { source, settings, commit } = session.workplace;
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

  const candidates = tool(
    "mined_candidates",
    "Ranks the conventions that the history shows, with evidence.",
    closed({}),
    async () => {
      const [{ mine }, { summarise }, { readCommitTree }] = await Promise.all([
        import("../../workers/miner/mine.ts"),
        import("../../workers/miner/summary.ts"),
        import("../../workers/miner/tree/files.ts"),
      ]);
      const { rules } = await mine(source, {
        commit,
        files: await readCommitTree(source.root, commit),
        settings: settings.miner,
        limit: 10,
        skipsDormant: true,
        progress() {},
      });
      return {
        rules: rules.map(summarise).map((rule) => ({ ...rule, violations: rule.violations.slice(0, 20) })),
      };
    },
  );

  const rerun = tool(
    "rerun_finding",
    "Says whether a suspected bug in a rule reproduces.",
    AgentReproducer,
    async (reproducer) => {
      const { rerunFindings } = await import("../../workers/refiner/refine.ts");
      const [result] = await rerunFindings(workspace, settings.scan, [reproducer]);
      return result ?? refuse("The rule could not be run", "Check the rule id and the filename.");
    },
  );

  const trial = (name: string): Tool =>
    tool(
      name,
      "Puts your working folder's changes through the checks of create_pull_request, without staging them.",
      closed({}),
      async () => {
        const [claim = refuse("There is no Claim", "Stop.")] = session.briefing.assignment.claims;
        const args = {
          title: "Trial",
          body: "Trial.",
          branch: "trial",
          patch: await workspacePatch(session),
        };
        await intentOf(session, claim, { tool: "create_pull_request", args }, []);
        return { passed: true };
      },
    );

  switch (session.briefing.declaration.profile) {
    case "eslint-miner":
      return [scan, candidates, trial("check_rule")];
    case "eslint-refiner":
      return [scan, rerun];
    case "eslint-monster":
      return [scan, trial("check_fix")];
    default:
      return [scan];
  }
}
