import { rmSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { headCommit, openRepository } from "../../checkout/repository.ts";
import { createRepository } from "../../testing/repository.ts";
import { sweptFile, sweptRepository } from "../../testing/sweep.ts";
import { mine } from "./mine.ts";
import { applyFix, fixIn, lint, loadRule } from "./rule/run.ts";
import { ruleSource } from "./rule/source.ts";
import { summarise } from "./summary.ts";
import { readWorkingTree } from "./tree/files.ts";

async function mined({ root }) {
  const repository = await openRepository(root);
  const request = {
    commit: await headCommit(repository),
    files: await readWorkingTree(root),
    limit: 10,
    progress() {},
  };
  return (await mine(repository, request)).rules.map((rule) => {
    const written = loadRule(ruleSource(rule, rule.scope, "commonjs"));
    const reports = (code) => lint(root, rule.exampleFile, code, written)!;
    const fixed = (code) => {
      const fix = fixIn(reports(code)[0]);
      return fix && applyFix(code, fix);
    };
    return {
      ...summarise(rule),
      reports,
      fixed,
      reported: [...new Set(rule.violations.map(({ file }) => file))],
    };
  });
}

const logModule = { "src/log.js": "export function logWarning(...parts) {\n  console.warn(...parts);\n}\n" };
const logging = {
  before: 'console.warn("step #", input);',
  after: 'logWarning("step #", input);',
  imports: ["", 'import { logWarning } from "./log.js";'],
  files: logModule,
};

const shapes = [
  {
    name: "prefer-log-warning",
    sweep: logging,
    fixes: [
      [
        'console.warn("a", /* why */ b);',
        'import { logWarning } from "./log.js";\n\nlogWarning("a", /* why */ b);',
      ],
      [
        'import { x } from "./log.js";\nconsole["warn"]();',
        'import { x, logWarning } from "./log.js";\nlogWarning();',
      ],
      [
        "'use strict'\nconst a = require('a')\nconsole.warn(a)",
        "'use strict'\nconst a = require('a')\nconst { logWarning } = require('./log.js')\nlogWarning(a)",
      ],
      ["function f(logWarning) { console.warn(1); }", undefined],
      ["console?.warn(1);", undefined],
    ],
    valid: [
      "function f(console) { console.warn(1); }",
      "console[warn](1);",
      "function logWarning(a) { console.warn(a); }",
    ],
  },
  {
    name: "prefer-includes",
    sweep: { before: "use(input.list#.indexOf(#) !== -1);", after: "use(input.list#.includes(#));" },
    fixes: [["const a = (b || c).indexOf(d) !== -1;", "const a = (b || c).includes(d);"]],
    valid: ["a.indexOf(b) !== 1;", "a.indexOf(b, 2) !== -1;", "a.indexOf(...b) !== -1;"],
  },
  {
    name: "prefer-structured-clone",
    sweep: { before: "use(JSON.parse(JSON.stringify(input.a#)));", after: "use(structuredClone(input.a#));" },
    fixes: [["JSON.parse(JSON.stringify((a, b)));", "structuredClone((a, b));"]],
    valid: ["JSON.parse(JSON.stringify(a, replacer));"],
  },
  {
    name: "prefer-timeout-ms",
    sweep: {
      before: "use(input.job#.maxWait as number);",
      after: "use(input.job#.timeoutMs as number);",
      extension: "ts",
    },
    fixes: [["use(job?.maxWait);", "use(job?.timeoutMs);"]],
    valid: ["job.maxWait = 1;", "job.maxWait++;", "[job.maxWait] = a;", "use(job.timeoutMs ?? job.maxWait);"],
  },
  {
    name: "prefer-execute",
    sweep: {
      before: "const db = connect();\n    db.query(#);",
      after: "const db = connect();\n    db.execute(#);",
    },
    fixes: [
      ["const other = connect(); other.query(1);", "const other = connect(); other.execute(1);"],
      ["db.query();", "db.execute();"],
    ],
    valid: ["cache.query(1);", "const db = openCache(); db.query(1);"],
  },
  {
    name: "require-create-server-keep-alive",
    sweep: {
      before: "createServer(() => #);",
      after: "createServer({ keepAlive: true }, () => #);",
      imports: ['import { createServer } from "node:http";'],
    },
    fixes: [
      [
        'import * as h from "http"; h.createServer((() => 1));',
        'import * as h from "http"; h.createServer({ keepAlive: true }, (() => 1));',
      ],
      [
        'const { createServer: c } = require("http"); c(() => 1);',
        'const { createServer: c } = require("http"); c({ keepAlive: true }, () => 1);',
      ],
    ],
    valid: ['import { createServer } from "node:net"; createServer(() => 1);', "createServer({ key });"],
  },
  {
    name: "prefer-sha256",
    sweep: {
      before: 'use(#, createHash("md5"));',
      after: 'use(#, createHash("sha256"));',
      imports: ['import { createHash } from "node:crypto";'],
    },
    fixes: [["createHash('md5');", 'createHash("sha256");']],
    valid: ['createHash("sha512");'],
  },
  {
    name: "require-open-normalize",
    sweep: { before: "open(input.a#);", after: "open(normalize(input.a#));" },
    fixes: [["open(a);", "open(normalize(a));"]],
    valid: ["open(normalize(a));"],
  },
  {
    name: "require-rm-force",
    sweep: {
      before: "rm(input.a#, { recursive: true });",
      after: "rm(input.a#, { recursive: true, force: true });",
    },
    fixes: [["rm(a, { recursive });", "rm(a, { force: true, recursive });"]],
    valid: ["rm(a, { force: false });", "rm(a, { ...options });", "rm(a, options);"],
  },
  {
    name: "prefer-retry-attempts",
    sweep: { before: "retry({ times: # });", after: "retry({ attempts: # });" },
    fixes: [["retry({ times });", "retry({ attempts: times });"]],
    valid: ["other({ times: 1 });", "retry({ times: 1, attempts: 1 });"],
  },
  {
    name: "prefer-lodash-es",
    sweep: {
      before: "map(#);",
      after: "map(#);",
      imports: ['import { map } from "lodash";', 'import { map } from "lodash-es";'],
    },
    fixes: [
      ["export * from 'lodash';", "export * from 'lodash-es';"],
      ['require("lodash");', 'require("lodash-es");'],
    ],
    valid: ['import "lodash/fp";', 'use("lodash");'],
  },
  {
    name: "await-flush",
    sweep: { before: "flush(#);", after: "await flush(#);", imports: ['import { flush } from "queue";'] },
    fixes: [
      ["async function f() { flush(); }", "async function f() { await flush(); }"],
      ["function f() { flush(); }", undefined],
      ["async () => { const n = flush(); use(n); };", "async () => { const n = await flush(); use(n); };"],
    ],
    valid: [
      "const f = () => flush();",
      "void flush();",
      "const done = flush(); await done;",
      "flush().then(next);",
      'import { flush } from "other"; flush();',
    ],
  },
  {
    name: "require-try-around-json-parse",
    sweep: {
      before: "input.a# = JSON.parse(input.text);",
      after: "try {\n      input.a# = JSON.parse(input.text);\n    } catch {\n      return;\n    }",
    },
    fixes: [
      ["try { later(() => JSON.parse(a)); } catch {}", undefined],
      ["try { JSON.parse(a); } finally {}", undefined],
    ],
    valid: ["try { if (a) JSON.parse(a); } catch {}"],
  },
  {
    name: "check-fetch-result",
    sweep: {
      before: 'const reply = await fetch("/#");\n    use(await reply.json());',
      after:
        'const reply = await fetch("/#");\n    if (!reply.ok) throw new Error("failed");\n    use(await reply.json());',
    },
    fixes: [["const r = await fetch(a); r.text();", undefined]],
    valid: ["const r = await fetch(a); if (r.ok) r.text();", "const r = await fetch(a); handle(r);"],
  },
  {
    name: "check-find-user-result",
    sweep: {
      before: "const user = findUser(#);\n    use(user.name);",
      after: "const user = findUser(#);\n    if (!user) return;\n    use(user.name);",
    },
    fixes: [["const u = findUser(1); u.name;", undefined]],
    valid: ["const u = findUser(1); u?.name;", "const u = findUser(1); u && u.name;"],
  },
  {
    name: "prefer-button-variant",
    sweep: {
      before: 'use(<Button kind="a#" />);',
      after: 'use(<Button variant="a#" />);',
      imports: ['import { Button } from "kit";'],
      extension: "jsx",
    },
    fixes: [['<Button kind="a" />;', '<Button variant="a" />;']],
    valid: ['<Link kind="a" />;', 'import { Button } from "other"; <Button kind="a" />;'],
  },
];

test.each(shapes)("a swept change becomes $name", async ({ name, sweep, fixes, valid }) => {
  const [rule, ...others] = await mined(sweptRepository(sweep));
  expect([rule?.name, ...others.map((other) => other.name)]).toEqual([name]);
  expect(rule.reported).toEqual([`src/late.${sweep.extension ?? "js"}`]);
  expect(rule.files).toEqual([`src/**/*.${sweep.extension ?? "js"}`]);
  for (const [code, output] of fixes)
    expect([code, rule.reports(code).length, rule.fixed(code)]).toEqual([code, 1, output]);
  for (const code of valid) expect([code, rule.reports(code)]).toEqual([code, []]);
});

describe("no rule comes from", () => {
  test.each([
    ["a renamed local", { before: "const next = input; next(#);", after: "const done = input; done(#);" }],
    [
      "a changed number or message",
      { before: 'wait(100, "a b", input.a#);', after: 'wait(200, "c d", input.a#);' },
    ],
    ["a finished migration", { ...logging, drift: false }],
    [
      "an edit that the config already demands",
      {
        ...logging,
        files: {
          ...logModule,
          "eslint.config.js":
            'export default [{ rules: { "no-restricted-properties": ["error", { object: "console", property: "warn" }] } }];',
        },
      },
    ],
    [
      "an edit that most code does not follow",
      { ...logging, files: { ...logModule, "src/rest.js": "console.warn(1);\n".repeat(9) } },
    ],
  ])("%s", async (_, sweep) => {
    expect(await mined(sweptRepository(sweep))).toEqual([]);
  });

  test("an edit that was also made the other way", async () => {
    const repository = sweptRepository(logging);
    repository.commit("Go back", { "src/task1.js": sweptFile(logging.before, "", 1) });
    expect(await mined(repository)).toEqual([]);
  });
});

test("the rule itself passes over what a sweep left, the helper, and vendored or generated files", async () => {
  const kept = (call) =>
    `import { logWarning } from "./log.js";\n${call}("swept");\n\nconsole.warn("before the log opens");\n`;
  const foreign = {
    "eslint.config.js": 'export default [{ ignores: ["src/old/"] }];',
    "src/old/a.js": "console.warn(1);\n",
    "src/vendor/lib.js": "console.warn(1);\n",
    "src/table.js": "// @generated\nconsole.warn(1);\n",
  };
  const repository = sweptRepository({
    ...logging,
    files: {
      ...logModule,
      ...foreign,
      "src/start.js": kept("console.warn"),
      "tools/x.js": "console.warn(1);\n",
    },
  });
  repository.commit("Sweep the rest", { "src/start.js": kept("logWarning") });
  const [rule] = await mined(repository);
  expect(rule.reported).toEqual(["src/late.js"]);
  expect(rule.exempt.map(({ path }) => path)).toEqual([
    "src/start.js",
    "src/old/",
    "src/table.js",
    "src/vendor/",
  ]);
  expect(rule.evidence).toMatchObject({ edits: 7, drift: 2 });
});

test("a stock rule is named where one does the job, unless it is on", async () => {
  const sweep = { before: "use(Math.pow(input.a#, input.b));", after: "use(input.a# ** input.b);" };
  const repository = sweptRepository(sweep);
  expect(await mined(repository)).toMatchObject([{ stockRule: "prefer-exponentiation-operator" }]);
  repository.write({
    "eslint.config.js": 'export default [{ rules: { "prefer-exponentiation-operator": "warn" } }];',
  });
  expect(await mined(repository)).toEqual([]);
});

test("a helper written out inline is autofixed, unless that would change how often code runs", async () => {
  const user = 'import { toList } from "./util/index.js";\nuse(toList(a), toList(b));\n';
  const [rule] = await mined(
    createRepository({
      "src/util/list.js": "export const toList = (value) => (Array.isArray(value) ? value : [value]);\n",
      "src/util/index.js": 'export * from "./list.js";\n',
      "src/a.js": user,
      "src/b.js": user,
      "src/c.js": "use(Array.isArray(v) ? v : [v]);\n",
    }),
  );
  expect(rule).toMatchObject({ name: "prefer-to-list", source: "helper", reported: ["src/c.js"] });
  expect(rule.fixed("Array.isArray(v) ? v : [v];")).toBe(
    'import { toList } from "./util/index.js";\n\ntoList(v);',
  );
  expect(rule.reports("Array.isArray(v) ? v : [v];")[0].fix).toBeDefined();
  expect(rule.reports("Array.isArray(f()) ? f() : [f()];")[0].fix).toBeUndefined();
  expect(rule.reports("Array.isArray(v) ? v : [w];")).toEqual([]);
});

test("a deprecated export is known by where it comes from, not by its name", async () => {
  const [rule, ...others] = await mined(
    createRepository({
      "src/dates.js":
        "/** @deprecated Use {@link formatDate}. */\nexport function format(d) {}\nexport function formatDate(d) {}\n",
      "src/money/dates.js": "export function format(d) {}\n",
      "src/renamed.js": 'import { format as f } from "./dates.js";\nf(1);\n',
      "src/whole.js": 'import * as dates from "./dates.js";\ndates.format(1);\n',
      "src/other.js": 'import { format } from "./money/dates.js";\nformat(1);\n',
      "src/own.js": "function format() {}\nformat(1);\n",
    }),
  );
  expect(others).toEqual([]);
  expect(rule).toMatchObject({ name: "no-deprecated-format", reported: ["src/renamed.js", "src/whole.js"] });
  expect(rule.fixed('import { format } from "./dates.js";\nformat(1);')).toBe(
    'import { format, formatDate } from "./dates.js";\nformatDate(1);',
  );
});

test("a clone that lacks one file's old contents is mined without that file", async () => {
  const repository = sweptRepository({ ...logging, files: { ...logModule, "src/big.js": "one();\n" } });
  const blob = repository.git("rev-parse", "HEAD:src/big.js");
  repository.commit("Change it", { "src/big.js": "two();\n" });
  rmSync(`${repository.root}/.git/objects/${blob.slice(0, 2)}/${blob.slice(2)}`);
  expect(await mined(repository)).toMatchObject([{ name: "prefer-log-warning" }]);
});

test("code nested too deeply to read is passed over", async () => {
  const deep = (name) => ({
    "src/deep.js": `export const a = console.warn(${name}${"\n + 1".repeat(20_000)});\n`,
  });
  const repository = sweptRepository({ ...logging, files: { ...logModule, ...deep("a") } });
  repository.commit("Change it", deep("b"));
  expect(await mined(repository)).toMatchObject([{ reported: ["src/late.js"] }]);
});

test("the scope narrows to the folder where the change was made", async () => {
  const sweep = (call) =>
    Object.fromEntries([1, 2, 3].map((id) => [`src/server/a${id}.js`, sweptFile(`${call}(#);`, "", id)]));
  const repository = createRepository({ ...sweep("alert"), "src/client/b.js": "alert(1);\n".repeat(20) });
  repository.commit("Notify", sweep("notify"));
  repository.commit("Slip", { "src/server/late.js": "alert(1);\n" });
  expect(await mined(repository)).toMatchObject([
    { files: ["src/server/**/*.js"], reported: ["src/server/late.js"] },
  ]);
});

test("`node:` on several modules is one rule, with an autofix", async () => {
  const imports = ["", "node:"].map((prefix) =>
    ["fs", "os", "url"].map((name) => `import "${prefix}${name}";`).join("\n"),
  );
  const [rule, ...others] = await mined(sweptRepository({ before: "", after: "", imports }));
  expect([rule.name, others]).toEqual(["prefer-node-protocol", []]);
  expect(rule.reports("require('path');")[0].fix).toEqual({ range: [9, 13], text: "node:path" });
});

test("a helper is not mistaken for a stock rule that dislikes its body", async () => {
  const repository = createRepository({
    "src/is.js": 'export const isImage = (item) => !!item && item.type === "image";\n',
    "src/a.js": 'import { isImage } from "./is.js";\nisImage(a);\nuse(!!b && b.type === "image");\n',
  });
  expect(await mined(repository)).toMatchObject([{ name: "prefer-is-image", stockRule: undefined }]);
});

test("a history saved with CRLF, a byte order mark and odd file names gives the same rule", async () => {
  const saved = (call) =>
    Object.fromEntries(
      ['a "b"', "ü c", "(d)"].map((name, id) => [
        `src/[x]/${name}.js`,
        `\uFEFF${sweptFile(`${call}(#);`, "// 😀", id).replaceAll("\n", "\r\n")}`,
      ]),
    );
  const repository = createRepository(saved("alert"));
  repository.commit("Notify", saved("notify"));
  repository.commit("Slip", { "src/[x]/late.js": "\uFEFFalert(1);\r\n" });
  expect(await mined(repository)).toMatchObject([
    { name: "prefer-notify", evidence: { edits: 6 }, reported: ["src/[x]/late.js"] },
  ]);
});
