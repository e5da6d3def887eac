import { isUtf8 } from "node:buffer";
import { readBlobs } from "../../../checkout/store/read.ts";
import { FactoryError } from "../../../plans/errors.ts";
import type { Client } from "./client.ts";
import { gitIn, type Clone } from "./clone.ts";
import type { GitHubRepository } from "./repository.ts";

// These writes are named by their content, and no ref points at them yet.
const request = { harmlessTwice: true };

/**
 * Has GitHub make a commit with the parent and files of a local one. It signs what an App or Actions
 * asks for through the API, provided that the request names no author or committer.
 */
export async function signedCopyOf(
  { octokit }: Client,
  { at }: GitHubRepository,
  clone: Clone,
  commit: string,
  message: string,
): Promise<string> {
  const { git } = octokit.rest;
  const names = [`${commit}^{tree}`, `${commit}^`, `${commit}^^{tree}`];
  const [wanted, parent = "", base_tree] = (await gitIn(clone, ["rev-parse", ...names])).split("\n");
  const diff = await gitIn(clone, ["diff-tree", "-r", "-z", "--no-renames", parent, commit]);
  const changes = [...diff.matchAll(/:(\d+) (\d+) \w+ (\w+) (\w)\0([^\0]+)\0/g)];
  const contents = await readBlobs(
    clone,
    changes.map(([, , , blob = ""]) => blob),
  );

  const tree = [];
  for (const [index, [, before, after, , status, path]] of changes.entries()) {
    const content = contents[index];
    const entry = { path, type: "blob" as const, mode: (status === "D" ? before : after) as "100644" };
    if (!content) tree.push({ ...entry, sha: null });
    else if (isUtf8(content)) tree.push({ ...entry, content: String(content) });
    else {
      const blob = { content: content.toString("base64"), encoding: "base64" };
      tree.push({ ...entry, sha: (await git.createBlob({ ...at, ...blob, request })).data.sha });
    }
  }
  const { sha } = (await git.createTree({ ...at, base_tree, tree, request })).data;
  if (sha !== wanted) {
    throw new FactoryError(
      "tree_differs",
      "GitHub stored other files than the patch gives.",
      "No branch was made. Report this as a bug.",
    );
  }
  return (await git.createCommit({ ...at, message, tree: sha, parents: [parent], request })).data.sha;
}
