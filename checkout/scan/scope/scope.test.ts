import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { createRepository, type Files } from "../../../testing/repository.ts";
import { lintRoots } from "../roots.ts";
import { describeScope } from "./describe.ts";

const manifest = (scripts: object, more = {}) => JSON.stringify({ scripts, ...more });
const open = (files: Files) => createRepository(files, { installed: false });

async function commandsOf(repo: { root: string }, settings = {}) {
  return (await lintRoots(repo, settings)).map(({ directory, flags, patterns, env }) =>
    [`${directory}:`, ...Object.entries(env).map((pair) => pair.join("=")), ...flags, ...patterns].join(" "),
  );
}

describe("one package", () => {
  const repo = open({
    ".eslintrc.json": "{}",
    "top.js": "",
    "src/a.ts": "",
    "src/one/b.ts": "",
    "src/one/two/c.ts": "",
    "pages/[id].tsx": "",
    "web/package.json": manifest({ lint: "eslint app" }),
    "tools/lint.sh":
      '#!/bin/bash\r\nset -e\r\ncd "$(dirname "$0")/.."\r\nif true; then npx eslint "$@"; fi\r\n',
    "tools/again.sh": "./tools/again.sh; eslint src",
    "site/next.config.js": "module.exports = { eslint: { /* dirs: ['no'] */ dirs: ['utils', 'absent'] } };",
    "site/utils/a.js": "",
    "angular.json": `{ // Comments are allowed.
      "projects": { "shop": { "architect": { "lint": {
        "builder": "@angular-eslint/builder:lint", "options": { "lintFilePatterns": ["src/**/*.ts"] } } } } } }`,
  });
  const nextExtensions = "--ext .js,.mjs,.cjs,.jsx,.ts,.mts,.cts,.tsx";

  test.each<[string | object, ...string[]]>([
    [{ eslint: "eslint packages/**/src/**/*.{ts,tsx}" }, ".: packages/**/src/**/*.{ts,tsx}"],
    ['eslint "**/*.{ts,vue}"', ".: **/*.{ts,vue}"],
    ["eslint src/**/*.ts", ".: src/one/b.ts"],
    ["eslint src --max-warnings=0 --fix", ".: src"],
    ["eslint --max-warnings 0 --cache --cache-location x -f json -o out.json --quiet src", ".: src"],
    ["eslint --suppress-rule no-var --prune-suppressions --fix-type layout src", ".: src"],
    ["eslint --ext .js --ext=.ts -c=my.json src", ".: --ext .js --ext .ts --config my.json src"],
    ["eslint . --ignore-path .gitignore", ".: --ignore-path .gitignore ."],
    ["eslint --suppressions-location q/known.json", ".: --suppressions-location q/known.json ."],
    ["eslint --rule 'eqeqeq: 2' 'my src'", ".: --rule eqeqeq: 2 my src"],
    ['DIRS="src test"; eslint $DIRS ${MORE:-lib} $UNSET', ".: src test lib"],
    ["eslint $npm_package_config_dirs -c $PWD/my.json", ".: --config my.json a b"],
    ["TIMING=1 ESLINT_USE_FLAT_CONFIG=false eslint src", ".: ESLINT_USE_FLAT_CONFIG=false src"],
    ["export A=1 && cross-env B=2 npx --no-install eslint@9 src", ".: A=1 B=2 src"],
    ["node ./node_modules/eslint/bin/eslint.js src > out.txt 2>&1 || true", ".: src"],
    ["$(npm bin)/eslint src | tee log", ".: src"],
    ["tsc && eslint src && eslint test && prettier --check .", ".: src test"],
    ["eslint src && eslint -c other.json test", ".: src", ".: --config other.json test"],
    ["(cd web && eslint a) && eslint b", "web: a", ".: b"],
    ["cd web && npm run lint && cd - && eslint b", "web: app", ".: b"],
    ["for d in web; do yarn --cwd $d lint; done", "web: app"],
    ["npm --prefix web run lint -- --ext .ts", "web: --ext .ts app"],
    ["pnpm -C web lint extra", "web: app extra"],
    ["yarn eslint src", ".: src"],
    ["eslint-factory scan --max-warnings 0 -f json --quiet src test --sarif out.sarif", ".: src test"],
    ["npx eslint-factory -C web --cache-dir x scan --sarif --max-warnings -1 app", "web: app"],
    ["eslint-factory check --base main && eslint-factory scan", ".: ."],
    ["dotenv -e .env -- pnpm exec eslint src", ".: src"],
    ['check() { eslint "$1"; check x; }; check src; check lib', ".: src lib"],
    ["sh -c 'eslint src'", ".: src"],
    ["cd web && ../tools/lint.sh src 'my lib'", ".: src my lib"],
    ["bash tools/again.sh", ".: src"],
    [
      { lint: "npm run base -- src", base: "eslint --ext .ts", "lint:other": "eslint no" },
      ".: --ext .ts src",
    ],
    [{ lint: "npm run lint && node --run js", js: "eslint src", postlint: "eslint test" }, ".: src test"],
    [
      { lint: "run-s -c lint:*", "lint:a": "eslint a", "lint:a:fix": "eslint no", "lint:b": "eslint b" },
      ".: a b",
    ],
    [{ lint: 'npm-run-all -p "js -- src" css', js: "eslint", css: "stylelint x" }, ".: src"],
    [
      { lint: 'concurrently -n a,b "npm:l:*(!fix)" "eslint b"', "l:a": "eslint a", "l:fix": "eslint no" },
      ".: a b",
    ],
    [{ lint: 'pnpm run "/^l:/"', "l:a": "eslint a", "l:b": "eslint b" }, ".: a b"],
    ["wireit", ".: wired"],
    [{ "lint:a": "eslint a", "lint:b": "eslint b", "lint:fix": "eslint --fix no" }, ".: a b"],
    [{ lint: "node lint.js", "lint:fix": "eslint --fix src" }, ".: src"],
    [{ test: "eslint lib && mocha", build: "eslint --fix dist" }, ".: lib"],
    ["next lint --no-cache", `.: NODE_ENV=production ${nextExtensions} pages src`],
    ["next lint --dir src --file top.js --ext .ts", ".: NODE_ENV=production --ext .ts src top.js"],
    ["next lint site", `site: NODE_ENV=production ${nextExtensions} utils`],
    [
      "vue-cli-service lint --no-fix",
      ".: --ext .js,.jsx,.vue --ignore-pattern !.*.js --no-error-on-unmatched-pattern src *.js .*.js",
    ],
    ["expo lint", ".: --ext .js,.jsx,.ts,.tsx,.mjs,.cjs src"],
    ["ng lint", ".: --no-error-on-unmatched-pattern src/**/*.ts"],
  ])("%j", async (scripts, ...expected) => {
    const more = { config: { dirs: "a b" }, wireit: { lint: { command: "eslint wired" } } };
    repo.write({
      "package.json": `\uFEFF${manifest(typeof scripts === "string" ? { lint: scripts } : scripts, more)}`,
    });
    expect(await commandsOf(repo)).toEqual(expected);
  });

  test.each([
    [manifest({ lint: "eslint src test" }), '`src` and `test`, from the "lint" script of package.json'],
    [manifest({}), "`.`, because there is no lint script"],
    ["{ broken", "`.`, because package.json is not valid JSON"],
    [manifest({ lint: "biome check" }), "`.`, because the scripts of package.json run Biome, not ESLint"],
    ...[
      "node scripts/eslint.js x",
      "eslint 'src",
      "cd $(cat dir) && eslint a",
      "eslint --version",
      "cd $(x) && cd .. && eslint a",
      "npm --prefix $(x) run a; turbo --cwd $(x) a; sh $(x); next lint $(x)",
    ].map((lint) => [
      manifest({ lint }),
      '`.`, because no ESLint command could be read from the "lint" script of package.json',
    ]),
    ...[
      "eslint $(touch ran)",
      "git ls-files | xargs -n 9 eslint",
      "ls | while read f; do eslint $f; done",
    ].map((lint) => [
      manifest({ lint }),
      '`.`, because only running the "lint" script of package.json would tell which files it lints',
    ]),
  ])("says where the scope of %s came from", async (text, said) => {
    repo.write({ "package.json": text });
    expect(describeScope(await lintRoots(repo))).toBe(`Linted ${said}.`);
    expect(repo.git("status", "--porcelain")).toBe("?? package.json");
  });

  test("settings that say what to lint replace the script, and limits do not", async () => {
    repo.write({ "package.json": manifest({ lint: "NODE_OPTIONS=--max-old-space-size=9000 eslint src" }) });
    expect(await commandsOf(repo, { patterns: ["."] })).toEqual([".: ."]);
    expect(await commandsOf(repo, { flags: ["--no-ignore"] })).toEqual([".: --no-ignore ."]);
    expect(await lintRoots(repo, { "timeout-seconds": 5 })).toMatchObject([
      { patterns: ["src"], timeoutSeconds: 5, heapMb: 9000 },
    ]);
  });

  test("words expand as in sh", async () => {
    const segments = [
      "src",
      "one",
      "*",
      "**",
      "*.ts",
      "?.ts",
      "[ab].*",
      "[!a]*",
      '"*"',
      "\\*",
      "pages",
      "'[id]'*",
      "$A",
    ];
    const word = fc
      .array(fc.constantFrom(...segments), { minLength: 1, maxLength: 3 })
      .map((parts) => parts.join("/"));
    const agrees = fc.asyncProperty(word, async (text) => {
      repo.write({ "package.json": manifest({ lint: `A='o*'; eslint ${text}` }) });
      const printed = execFileSync("sh", ["-c", `A='o*'; printf '%s\\n' ${text}`], { cwd: repo.root });
      const [root] = await lintRoots(repo);
      expect(root?.patterns.toSorted()).toEqual(String(printed).trim().split("\n").sort());
    });
    await fc.assert(agrees, { seed: 1, numRuns: 60 });
  });
});

describe("a workspace", () => {
  const repo = open({
    "eslint.config.js": "",
    "turbo.json": JSON.stringify({ tasks: { all: { dependsOn: ["^build", "lint", "//#own"] } } }),
    "apps/web/package.json": manifest({ lint: "eslint app" }, { name: "@shop/web" }),
    "libs/ui/package.json": manifest({ lint: "eslint src" }, { name: "ui" }),
    "libs/types/package.json": manifest({}),
    "example/package.json": manifest({ lint: "eslint no" }),
    "tools/cli/project.json": JSON.stringify({
      name: "cli",
      targets: { lint: { executor: "@nx/eslint:lint" } },
    }),
  });
  const [web, ui] = ["apps/web: app", "libs/ui: src"];
  const cli = ".: --config eslint.config.js --no-error-on-unmatched-pattern tools/cli";
  const withScript = (lint?: string) =>
    repo.write({
      "package.json": manifest({ lint, own: "eslint tools" }, { workspaces: ["apps/*", "libs/*"] }),
    });

  test.each([
    [undefined, web, ui],
    ["npm run lint --workspaces --if-present", web, ui],
    ["npm run lint -w libs", ui],
    ["yarn workspace @shop/web lint", web],
    ["yarn workspaces foreach -Ap --exclude ui run lint", web],
    ["pnpm -r --parallel run lint", web, ui],
    ["pnpm --filter './apps/**' --filter ui... lint", web, ui],
    ["pnpm --filter '!web' -r lint", ui],
    ["pnpm -F ui exec eslint .", "libs/ui: ."],
    ["bun run --filter '*' lint", web, ui],
    ["lerna run lint --scope @shop/*", web],
    ["turbo run lint --continue -- --ext .ts", "apps/web: --ext .ts app", "libs/ui: --ext .ts src"],
    ["turbo lint --filter=ui", ui],
    ["turbo run all", web, ui, ".: tools"],
    ["nx run-many -t lint test --exclude ui", cli, web],
    ["nx affected --target=lint", cli, web, ui],
    ["nx lint cli", cli],
    ["nx run ui:lint", ui],
  ])("%s", async (lint, ...expected) => {
    withScript(lint);
    expect(await commandsOf(repo)).toEqual(expected);
  });

  test("pnpm's own list of members, and the task that Nx infers", async () => {
    repo.write({
      "package.json": manifest({ lint: "nx run-many -t lint -p types,web" }),
      "pnpm-workspace.yaml": "packages:\n  - 'libs/*'\n  - '!libs/ui'\n",
      "nx.json": JSON.stringify({ plugins: [{ plugin: "@nx/eslint/plugin" }] }),
    });
    expect(await commandsOf(repo)).toEqual(["libs/types: ."]);
  });
});

test.each([
  ["yarn.lock", "lib/**/*.js"],
  ["pnpm-lock.yaml", "lib/a/b.js"],
])("beside a .yarnrc.yml and a %s, globs give folders, and ** gives %s", async (lockfile, deep) => {
  const repo = open({
    "eslint.config.js": "",
    "package.json": manifest({ lint: "eslint packages/*/src lib/**/*.js" }),
    ...{ ".yarnrc.yml": "", [lockfile]: "", "packages/a/src/a.js": "", "lib/a/b.js": "" },
  });
  expect(await commandsOf(repo)).toEqual([`.: packages/a/src ${deep}`]);
});

test("a package's own suppressions file makes it a root", async () => {
  const repo = open({
    "eslint.config.js": "",
    "package.json": manifest({ lint: "eslint src" }),
    "api/package.json": manifest({ lint: "eslint lib" }),
    "api/eslint-suppressions.json": "{}",
    "fixtures/eslint-suppressions.json": "{}",
  });
  expect(await commandsOf(repo)).toEqual([".: src", "api: lib"]);
});

test("without a config at the top, each configured package has its own script", async () => {
  const repo = open({
    "front end/package.json": manifest({ lint: "eslint . --ext js,jsx" }),
    "front end/.eslintrc.cjs": "",
    "server/package.json": "{}",
    "server/eslint.config.js": "",
  });
  expect(describeScope(await lintRoots(repo))).toBe(
    'Linted `front end`, from the "lint" script of front end/package.json; and `server`, because there is no lint script.',
  );
});

test("a package's examples are linted only where a script at the top names them", async () => {
  const examples = {
    "examples/old/package.json": manifest({ lint: "eslint index.js" }),
    "examples/old/.eslintrc.json": "{}",
    "tests/integration/bad/package.json": "{}",
    "tests/integration/bad/eslint.config.js": "",
  };
  const rootsWith = (top: string) => commandsOf(open({ ...examples, "package.json": top }));
  expect(await rootsWith("{}")).toEqual([".: ."]);
  expect(await rootsWith(manifest({}, { workspaces: ["examples/*"] }))).toEqual([".: ."]);
  expect(await rootsWith(manifest({ lint: "npm --prefix examples/old run lint" }))).toEqual([
    "examples/old: index.js",
  ]);
  expect(await commandsOf(open(examples))).toHaveLength(2);
});
