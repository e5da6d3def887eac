import { createVerify, generateKeyPairSync } from "node:crypto";
import { APP_ID, APP_KEY } from "../../factory/hosts/github/names.ts";
import { may, refuse, type Permissions } from "./access.ts";
import { repositoryJson } from "./repository-routes.ts";
import { pageOf, route, type Answer, type Call } from "./rest.ts";
import type { Simulator } from "./simulator.ts";

export const APP_LOGIN = "lint-crew[bot]";

const granted = { metadata: "read", contents: "write", issues: "write", pull_requests: "write" };

/** Installs a GitHub App for one owner, and gives the environment that holds its id and key. */
export function installApp(
  github: Simulator,
  owner: string,
  languages: Record<string, string> = {},
): Record<string, string> {
  const { privateKey, publicKey } = generateKeyPairSync("rsa", { modulusLength: 2048 });

  // The App signs its own tokens, so the simulator has never issued them.
  const issued = github.grants.get.bind(github.grants);
  github.grants.get = (token) => {
    const [header, claims, signature = ""] = token.split(".");
    const isSigned =
      signature &&
      createVerify("RSA-SHA256").update(`${header}.${claims}`).verify(publicKey, signature, "base64url");
    return isSigned ? { login: "app", permissions: {}, repositories: [] } : issued(token);
  };

  const installation = ({ grant, params }: Call): Answer => {
    if (grant.login !== "app") refuse(401, "A JSON web token could not be decoded");
    if ((params.org ?? params.username ?? params.owner) !== owner) refuse(404, "Not Found");
    return { body: { id: 1, app_slug: "lint-crew", permissions: granted, account: null } };
  };

  const listing = (
    call: Call,
  ): { entries: object[]; headers: Record<string, string>; total_count: number } => {
    const visible = github.repositories.filter(
      (repository) => repository.owner === owner && may(call.grant, repository, "metadata", "read"),
    );
    const { entries, headers } = pageOf(call, visible);
    const described = entries.map((repository) => ({
      ...repositoryJson(repository),
      language: languages[repository.fullName] ?? "TypeScript",
    }));
    return { headers, entries: described, total_count: visible.length };
  };

  github.use(
    ...["apps/get-org-installation", "apps/get-user-installation", "apps/get-repo-installation"].map((id) =>
      route(id, installation),
    ),

    route("apps/create-installation-access-token", ({ grant, body }) => {
      if (grant.login !== "app") refuse(401, "A JSON web token could not be decoded");
      const asked = Object.entries<string>(body.permissions);
      if (asked.some(([area]) => !(area in granted)))
        refuse(422, "The permissions requested are not granted to this installation.");
      const permissions = Object.fromEntries(
        asked.map(([area, level]) => [area.replace("_", "-"), level]),
      ) as Permissions;
      const repositories = (body.repositories as string[] | undefined)?.map((name) => `${owner}/${name}`);
      return { status: 201, body: { token: github.token({ login: APP_LOGIN, permissions, repositories }) } };
    }),

    route("apps/list-repos-accessible-to-installation", (call) => {
      const { entries, headers, total_count } = listing(call);
      return { headers, body: { total_count, repositories: entries } };
    }),

    route("repos/list-for-org", (call) => {
      const { entries, headers } = listing(call);
      return { headers, body: entries };
    }),
  );
  return { [APP_ID]: "42", [APP_KEY]: String(privateKey.export({ type: "pkcs1", format: "pem" })) };
}
