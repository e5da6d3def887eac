import { once } from "node:events";
import { createServer } from "node:http";
import { expect, onTestFinished, test, vi } from "vitest";
import { stageGitHub } from "../../../testing/github/stage.ts";
import { createClient } from "./client.ts";

test("requests go through HTTPS_PROXY, unless NO_PROXY names the server", async () => {
  const { github } = await stageGitHub();
  const asked: string[] = [];
  const proxy = createServer().listen(0, "127.0.0.1");
  proxy.on("connect", ({ url }, socket) => {
    asked.push(url);
    socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
  });
  await once(proxy, "listening");
  onTestFinished(() => void (proxy.close(), vi.unstubAllEnvs()));
  const address = `http://127.0.0.1:${proxy.address().port}`;
  const set = (name, value) => vi.stubEnv(name, value).stubEnv(name.toLowerCase(), value);
  const get = (api) =>
    createClient({ ...github.endpoints, api }, github.token()).octokit.rest.repos.get({
      owner: "acme",
      repo: "app",
    });

  set("HTTPS_PROXY", address);
  set("NO_PROXY", "");
  await expect(get(github.endpoints.api.replace("http:", "https:"))).rejects.toThrow();
  expect(new Set(asked.splice(0))).toEqual(new Set([new URL(github.endpoints.api).host]));

  set("HTTP_PROXY", address);
  set("NO_PROXY", "127.0.0.1");
  expect([(await get(github.endpoints.api)).data.name, asked]).toEqual(["app", []]);
});
