// Usage: npm run build && npx tsx bench/package-managers.ts [NAME...]
// Each package manager writes the lockfile of a tiny project that does not name it in "packageManager".
// The compiled workflow then installs and lints that project. It needs Corepack, a registry and Node 22 or 24.
import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import os from "node:os";
import path from "node:path";
import { execa } from "execa";
import { createTarGzip } from "nanotar";
import { cli } from "../testing/cli.ts";
import { Runner } from "../testing/github/runner.ts";
import { startGitHub } from "../testing/github/simulator.ts";
import { createRepository, type Files } from "../testing/repository.ts";
import { printTable } from "./measure.ts";

const TOKEN = "made-up-token";
const tarball = await createTarGzip([
  { name: "package/package.json", data: '{ "name": "@acme/private", "version": "1.0.0" }' },
]);
/** A registry of one package, which answers only to the token. */
const registry = createServer(({ url = "", headers }, response) => {
  const dist = { tarball: `http://${headers.host}/private.tgz` };
  const versions = { "1.0.0": { name: "@acme/private", version: "1.0.0", dist } };
  if (headers.authorization !== `Bearer ${TOKEN}`) response.writeHead(401).end("{}");
  else response.end(url.endsWith(".tgz") ? tarball : JSON.stringify({ name: "@acme/private", versions }));
}).listen(0, "127.0.0.1");
await once(registry, "listening");
const address = `//127.0.0.1:${(registry.address() as AddressInfo).port}/`;

interface Project {
  lock: string;
  manifest?: object;
  files?: Files;
}

const overrides = { overrides: { ms: "2.1.2" } };
const extensions = { packageExtensions: { ms: { peerDependenciesMeta: { debug: { optional: true } } } } };
const pnpm = (major: number): string => `corepack pnpm@${major} install --lockfile-only`;
const projects: Record<string, Project> = {
  npm: { lock: "npm install --package-lock-only" },
  "npm, private registry": {
    lock: "npm install --package-lock-only",
    manifest: { dependencies: { "@acme/private": "1.0.0" } },
    files: { ".npmrc": `@acme:registry=http:${address}\n${address}:_authToken=\${NPM_TOKEN}\n` },
  },
  "pnpm 8": { lock: pnpm(8), manifest: { pnpm: overrides } },
  "pnpm 9": { lock: pnpm(9), manifest: { pnpm: overrides } },
  "pnpm 9, checksum": { lock: pnpm(9), manifest: { pnpm: extensions } },
  "pnpm 10": { lock: pnpm(10), manifest: { pnpm: { ...overrides, ...extensions } } },
  "pnpm 11": { lock: pnpm(11), files: { "pnpm-workspace.yaml": "allowBuilds:\n  esbuild: true\n" } },
  "Yarn 1": { lock: "corepack yarn@1 install --ignore-scripts" },
  "Yarn 4": { lock: "corepack yarn@4 install --mode=update-lockfile" },
  Bun: { lock: "npx --yes bun@1 install --lockfile-only" },
};

// The machine's way to its registry, and caches that the projects share.
const cache = mkdtempSync(path.join(os.tmpdir(), "packages-"));
const machine = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) =>
      /^(COREPACK_|YARN_|NODE_EXTRA_CA|SSL_CERT)|_PROXY$/i.test(name),
    ),
  ),
  npm_config_cache: path.join(cache, "npm"),
};

async function install(name: string, { lock, manifest, files }: Project): Promise<string[]> {
  const devDependencies = { eslint: "9.39.5", esbuild: "0.28.2" };
  const local = createRepository(
    {
      "package.json": JSON.stringify({ name: "tiny", devDependencies, ...manifest }),
      ".gitignore": "node_modules\n.yarn\n.pnp.*\n",
      "eslint.config.mjs":
        'export default [{ ignores: [".pnp.*"] }, { rules: { "prefer-const": "warn" } }];\n',
      "a.mjs": "let a = 1;\nconsole.log(a);\n",
      ".github/eslint-factory.json": JSON.stringify({ actions: { "install-secrets": ["NPM_TOKEN"] } }),
      ".github/workflows/eslint-factory-dispatcher.md":
        "---\ntools:\n  work-queue: true\nsafe-outputs:\n  dispatch-workflow:\n    workflows: [eslint-monster]\n---\n",
      ...files,
    },
    { installed: false },
  );
  const env = { ...machine, NPM_TOKEN: TOKEN, COREPACK_ENABLE_AUTO_PIN: "0", CI: undefined };
  await execa(lock, { cwd: local.root, shell: true, env });
  const said = (await cli(local.root, ["init", "--mode", "live"])).stdout;
  local.commit("Add the factory");

  const github = await startGitHub();
  const runner = Object.assign(new Runner(github, { realInstalls: true }), { machine });
  runner.secrets = { NPM_TOKEN: TOKEN };
  const repository = github.addRepository("acme/tiny", { from: local.root });
  await runner.execute(repository.startRun("eslint-factory-dispatcher.lock.yml"));
  const [, run] = repository.runs;
  const { work } = run ? await runner.execute(run) : {};
  await github.close();
  if (work?.result !== "success") console.error(name, work?.log);
  const fixes = repository.posts.filter(({ kind }) => kind === "pull_request").length;
  return [
    name,
    /Workers install by (.+?)\.( For|$)/m.exec(said)?.[1] ?? "",
    work?.result ?? "",
    String(fixes),
  ];
}

const wanted = process.argv.slice(2);
const rows: string[][] = [];
for (const [name, project] of Object.entries(projects)) {
  if (wanted.length === 0 || wanted.includes(name))
    rows.push(await install(name, project).catch((error: unknown) => [name, String(error), "", ""]));
}
printTable(["Lockfile written by", "`init` says", "The work job", "Fix pull requests"], rows);
registry.close().closeAllConnections();
