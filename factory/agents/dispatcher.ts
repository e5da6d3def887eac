import type { Repository } from "../../checkout/repository.ts";
import { withScratchCopy } from "../../checkout/scratch.ts";
import type { Agent } from "../../plans/engine.ts";
import { requestsOf, type Requests } from "./dispatcher-tools.ts";
import { runAgent } from "./launch.ts";
import { dispatcherPrompt } from "./prompt.ts";
import type { DispatcherSession } from "./session.ts";

/** Lets an agent stage a dispatcher's requests. The caller applies them. */
export function askDispatcherAgent(
  agent: Agent,
  source: Repository,
  commit: string,
  facts: Omit<DispatcherSession, "role" | "workspace">,
): Promise<Requests> {
  return withScratchCopy(source, commit, async ({ root }) => {
    const session: DispatcherSession = { ...facts, role: "dispatcher", workspace: root };
    return requestsOf(session, await runAgent(agent, session, dispatcherPrompt(session)));
  });
}
