import { git, gitBytes } from "../../checkout/git.ts";
import type { WorkerSession } from "./session.ts";

/** All that the agent has changed, whether or not it committed it. */
export async function workspacePatch({ workspace, workplace }: WorkerSession): Promise<string> {
  await git(workspace, ["add", "--all"]);
  return String(
    await gitBytes(workspace, ["diff-index", "--cached", "--patch", "--binary", workplace.commit]),
  );
}

export async function clearWorkspace({ workspace, workplace }: WorkerSession): Promise<void> {
  await git(workspace, ["reset", "--hard", "--quiet", workplace.commit]);
}
