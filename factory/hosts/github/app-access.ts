import appJwt from "universal-github-app-jwt";
import { FactoryError } from "../../../plans/errors.ts";
import { createClient, type Client } from "./client.ts";
import { absentOn } from "./errors.ts";
import { APP_ID, APP_KEY } from "./names.ts";

export interface Access {
  client: Client;
  /** Who it writes as. */
  login: string;
}

/** A GitHub App's tokens, each cut down to one purpose. Undefined means that the App is not installed there. */
export interface App {
  /** It can list an owner's repositories, and read nothing in them. */
  forListing(owner: string): Promise<Access | undefined>;
  /** It can reach this one repository. */
  forRepository(name: string, level: "read" | "write"): Promise<Access | undefined>;
}

interface Installation {
  id: number;
  app_slug: string;
  permissions: Record<string, string | undefined>;
}

export function appFrom(env: NodeJS.ProcessEnv, { endpoints, clock }: Client): App | undefined {
  const id = env[APP_ID]?.trim();
  const privateKey = env[APP_KEY]?.trim();
  if (!id && !privateKey) return undefined;

  async function asApp(): Promise<Client["octokit"]["rest"]["apps"]> {
    try {
      const { token } = await appJwt({ id: id ?? "", privateKey: privateKey ?? "" });
      if (id) return createClient(endpoints, token, clock).octokit.rest.apps;
    } catch {
      // The cause is dropped, because it could quote the private key.
    }
    throw new FactoryError(
      "bad_app",
      "The GitHub App's id and private key cannot be used.",
      `Set both ${APP_ID} and ${APP_KEY}, the latter to the whole .pem file.`,
    );
  }

  async function mint(
    installation: Installation | undefined,
    permissions: object,
    repositories?: string[],
  ): Promise<Access | undefined> {
    if (!installation) return undefined;
    const grant = {
      installation_id: installation.id,
      permissions: { metadata: "read" as const, ...permissions },
      repositories,
    };
    const { data } = await (await asApp()).createInstallationAccessToken(grant);
    return { client: createClient(endpoints, data.token, clock), login: `${installation.app_slug}[bot]` };
  }

  return {
    async forListing(owner) {
      const apps = await asApp();
      const found =
        (await apps.getOrgInstallation({ org: owner }).catch(absentOn(404))) ??
        (await apps.getUserInstallation({ username: owner }).catch(absentOn(404)));
      return mint(found?.data, {});
    },

    async forRepository(name, level) {
      const [owner = "", repo = ""] = name.split("/");
      const installation: Installation | undefined = (
        await (await asApp()).getRepoInstallation({ owner, repo }).catch(absentOn(404))
      )?.data;
      // Asking for more than the App was granted would fail, and Discussions are optional.
      const writable = ["contents", "issues", "pull_requests", "discussions"].filter(
        (area) => installation?.permissions[area] === "write",
      );
      const permissions = {
        contents: "read",
        ...(level === "write" && Object.fromEntries(writable.map((area) => [area, "write"]))),
      };
      return mint(installation, permissions, [repo]);
    },
  };
}
