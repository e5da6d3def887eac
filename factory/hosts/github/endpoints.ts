import { FactoryError } from "../../../plans/errors.ts";

/** Where one GitHub lives. No URL ends in a slash. */
export interface Endpoints {
  server: string;
  api: string;
  graphql: string;
}

/** Actions sets all three variables. Elsewhere the server's address is enough. */
export function endpointsFrom(env: NodeJS.ProcessEnv): Endpoints {
  const read = (name: string): string | undefined => {
    const url = env[name]?.replace(/\/+$/, "");
    if (!url || /^https?:$/.test(URL.parse(url)?.protocol ?? "")) return url || undefined;
    throw new FactoryError("bad_url", `${name} is not a web address.`, "Start it with https://.");
  };
  const server = read("GITHUB_SERVER_URL") ?? "https://github.com";
  const { hostname } = new URL(server);
  const isCloud = hostname === "github.com" || hostname.endsWith(".ghe.com");
  const api = read("GITHUB_API_URL") ?? (isCloud ? `https://api.${hostname}` : `${server}/api/v3`);
  return { server, api, graphql: read("GITHUB_GRAPHQL_URL") ?? `${api.replace(/\/v3$/, "")}/graphql` };
}

export const isEnterpriseServer = ({ api }: Endpoints): boolean => api.endsWith("/api/v3");

export function tokenFrom(env: NodeJS.ProcessEnv): string {
  const token = env.GH_TOKEN?.trim() || env.GITHUB_TOKEN?.trim();
  if (token) return token;
  throw new FactoryError(
    "no_token",
    "There is no GitHub token.",
    "Set GH_TOKEN, for example with: export GH_TOKEN=$(gh auth token)",
  );
}

/** A variable that only a step of a compiled workflow has. */
export function stepVariable(name: string, env = process.env): string {
  const value = env[name];
  if (value) return value;
  throw new FactoryError(
    "not_in_actions",
    `${name} is not set, so this is not a step of a compiled workflow.`,
    "Start the factory on GitHub with `eslint-factory launch`, or here with `eslint-factory run`.",
  );
}
