import path from "node:path";
import { withTempFolder } from "../../checkout/cleanup.ts";
import { factoryIdentity, git } from "../../checkout/git.ts";
import { isBot } from "./access.ts";
import type { SimulatedRepository } from "./repository.ts";
import { repositoryRoute } from "./rest.ts";

const storeBlob = ({ gitDir }: SimulatedRepository, input: Buffer): Promise<string> =>
  git(gitDir, ["hash-object", "-w", "--stdin"], { input });

/** Making commits through the API. */
export const commitRoutes = [
  repositoryRoute("git/create-blob", "contents", "write", async ({ repository, body }) => ({
    status: 201,
    body: { sha: await storeBlob(repository, Buffer.from(body.content, body.encoding)) },
  })),

  repositoryRoute("git/create-tree", "contents", "write", ({ repository, body }) =>
    withTempFolder(async (folder) => {
      const env = { GIT_INDEX_FILE: path.join(folder, "index") };
      let input = "";
      for (const { path: file, mode, sha, content } of body.tree) {
        const blob = content === undefined ? sha : await storeBlob(repository, Buffer.from(content));
        input += `${blob ? `${mode} ${blob}` : `0 ${"0".repeat(40)}`}\t${file}\0`;
      }
      await git(repository.gitDir, ["read-tree", body.base_tree], { env });
      await git(repository.gitDir, ["update-index", "-z", "--index-info"], { env, input });
      return { status: 201, body: { sha: await git(repository.gitDir, ["write-tree"], { env }) } };
    }),
  ),

  repositoryRoute("git/create-commit", "contents", "write", async ({ repository, grant, body }) => {
    const parents = body.parents.flatMap((parent: string) => ["-p", parent]);
    const sha = await git(repository.gitDir, ["commit-tree", "-m", body.message, ...parents, body.tree], {
      env: { ...factoryIdentity, GIT_AUTHOR_NAME: grant.login, GIT_COMMITTER_NAME: "GitHub" },
    });
    if (isBot(grant.login) && !(body.author ?? body.committer ?? body.signature)) repository.signed.add(sha);
    return { status: 201, body: { sha } };
  }),
];
