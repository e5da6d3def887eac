import type { GitStore } from "../../checkout/store/store.ts";

/** The git address of `owner/name` on a GitHub server. The token travels in the environment, never in a URL or a file. */
export function gitRemote(
  server: string,
  repository: string,
  token: string,
): NonNullable<GitStore["remote"]> {
  const header = `http.${server}/.extraheader`;
  // An empty value clears what the machine has set, so that no other credential is tried.
  const settings = [
    ["credential.helper", ""],
    [header, ""],
    [header, `Authorization: Basic ${btoa(`x-access-token:${token}`)}`],
    ["http.lowSpeedLimit", "1"],
    ["http.lowSpeedTime", "120"],
  ];
  const first = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  const env = Object.fromEntries([
    ["GIT_ASKPASS", ""],
    ["GIT_CONFIG_COUNT", String(first + settings.length)],
    ...settings.flatMap(([key, value], index) => [
      [`GIT_CONFIG_KEY_${first + index}`, key],
      [`GIT_CONFIG_VALUE_${first + index}`, value],
    ]),
  ]);
  return { url: `${server}/${repository}.git`, env };
}
