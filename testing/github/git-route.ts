import { gunzipSync } from "node:zlib";
import { http, HttpResponse } from "msw";
import { gitBytes } from "../../checkout/git.ts";
import { demand, refuse } from "./access.ts";
import { refusalOf, updatesIn } from "./pushes.ts";
import type { Route } from "./rest.ts";

// GitHub serves any commit that it holds, and partial clones.
const likeGitHub = [
  "uploadpack.allowAnySHA1InWant=true",
  "uploadpack.allowFilter=true",
  "receive.autogc=false",
];

/** Git's own protocol over HTTP, so that fetches and pushes are held to a token's permissions too. */
export const gitRoute: Route = (github) =>
  http.all(
    /^http:\/\/[^/]+\/(?!api\/)[^/]+\/[^/]+\/(info\/refs|git-(upload|receive)-pack)$/,
    ({ request }) => {
      const { pathname, searchParams } = new URL(request.url);
      const [, owner, name = "", last = ""] = pathname.split("/");
      const fullName = `${owner}/${name.replace(/\.git$/, "")}`;
      const isGreeting = request.method === "GET";
      const service = (searchParams.get("service") ?? last).replace("git-", "");
      const pushes = service === "receive-pack";
      const operation = isGreeting ? "git greeting" : pushes ? "git push" : "git fetch";

      return github.serve(
        request,
        { operation, repository: fullName, writes: pushes && !isGreeting },
        async (grant) => {
          const repository = github.find(fullName) ?? refuse(404, "Not Found");
          demand(grant, repository, "contents", pushes ? "write" : "read");
          const sent = Buffer.from(await request.arrayBuffer());
          const input = request.headers.get("content-encoding") === "gzip" ? gunzipSync(sent) : sent;
          const updates = pushes ? updatesIn(input) : [];
          // Git has yet to receive a new commit, so only the rules are applied to it.
          const trusted = { ...grant, permissions: { workflows: "write" as const } };
          const refusal = updates.map((update) => refusalOf(repository, trusted, update)).find(Boolean);
          if (refusal) refuse(403, refusal);
          const output = await gitBytes(
            repository.gitDir,
            [
              ...likeGitHub.flatMap((setting) => ["-c", setting]),
              service,
              "--stateless-rpc",
              ...(isGreeting ? ["--advertise-refs"] : []),
              ".",
            ],
            {
              input,
              env: { GIT_PROTOCOL: request.headers.get("git-protocol") ?? "" },
            },
          );
          if (updates.length > 0 && !output.includes("ng refs/"))
            repository.pushes.push({ login: grant.login, updates });
          const banner = `# service=git-${service}\n`;
          const preamble = isGreeting
            ? `${(banner.length + 4).toString(16).padStart(4, "0")}${banner}0000`
            : "";
          return new HttpResponse(Buffer.concat([Buffer.from(preamble), output]), {
            headers: {
              "content-type": `application/x-git-${service}-${isGreeting ? "advertisement" : "result"}`,
            },
          });
        },
      );
    },
  );
