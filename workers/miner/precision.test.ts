import { beforeAll, describe, expect, test } from "vitest";
import { lengthened, mineRepository } from "../../testing/mining.ts";
import { createRepository } from "../../testing/repository.ts";
import { sweptFile } from "../../testing/sweep.ts";
import { isRepeated } from "./filters/thresholds.ts";
import { summarise } from "./summary.ts";

// Each case is a top folder of one repository, with names of its own. Its steps are commits.
const filesOf = (statement, top = "", ids = [1, 2, 3], extension = "js") =>
  Object.fromEntries(ids.map((id) => [`a${id}.${extension}`, sweptFile(statement, top, id)]));
const sweep = (before, after, top = "", extension = "js") => [
  filesOf(before, top, undefined, extension),
  filesOf(after, top, undefined, extension),
  filesOf(before, top, [9], extension),
];
const helper = (name, definition, call, inline) => [
  {
    "help.ts": `type Runtime = string;\nexport const ${name} = ${definition};\n`,
    "a.ts": `import { ${name} } from "./help.js";\n${`use(${name}(${call}));\n`.repeat(8)}use(${inline}, ${inline});\n`,
  },
];
const logger = { "log.js": "export const log = {};\n" };
const logs = 'import { log } from "./log.js";';
const many = (from, count) => Array.from({ length: count }, (_, index) => from + index);

const cases = {
  swapped: [sweep("same(#, input.a);", "equals(input.a, #);"), [{ after: "equals($y, $x)" }]],
  "swapped-by-chance": [
    [
      { ...filesOf("alike(#, input.a);"), ...filesOf("alike(input.b, #);", "", [5]) },
      filesOf("matches(input.a, #);"),
      filesOf("matches(input.b, #);", "", [5]),
      filesOf("alike(#, input.a);", "", [9]),
    ],
    [{ after: "matches($$args)", evidence: { edits: 8 } }],
  ],
  "swapped-in-a-built-in": [
    sweep(
      "assert.equal(#, input.a);",
      "assert.strictEqual(input.a, #);",
      'import assert from "node:assert";',
    ),
    [{ after: "assert.strictEqual($$args)" }],
  ],
  "renamed-local": [sweep("const next = input; next(#);", "const done = input; done(#);"), []],
  "changed-number": [sweep('wait(100, "a b", input.a#);', 'wait(200, "c d", input.a#);'), []],
  finished: [sweep("beep(#);", "chime(#);").slice(0, 2), []],
  "mostly-unfollowed": [[...sweep("ping(#);", "probe(#);"), { "rest.js": "ping(1);\n".repeat(9) }], []],
  reversed: [[...sweep("push(#);", "enqueue(#);"), filesOf("push(#);", "", [1])], []],
  "narrower-type": [sweep("use(input.a#.slice(-1) === input.b);", "use(input.a#.endsWith(input.b));"), []],
  "two-built-ins": [sweep("use(encodeURI(input.a#));", "use(encodeURIComponent(input.a#));"), []],
  "two-built-ins-often": [
    [
      filesOf("use(input.a#.toUTCString());", "", many(1, 9)),
      ...[1, 3, 5, 7].map((id) => filesOf("use(input.a#.toISOString());", "", [id, id + 1])),
    ],
    [],
  ],
  "dropped-value": [sweep("check(input.a#).toEqual(true);", "check(input.a#).toBeTruthy();"), []],
  "optional-attribute": [
    sweep("use(<Box id={#} />);", "use(<Box id={#} chart={input.chart} />);", "", "jsx"),
    [],
  ],
  "other-receiver": [
    [
      ...sweep(
        "use((req: Context) => req.headerOf(#));",
        "use((req: Context) => req.readHeader(#));",
        "",
        "ts",
      ),
      { "standard.ts": "use((req: Request) => req.headerOf(1));\n" },
    ],
    [{ violations: [{ file: "other-receiver/a9.ts" }, { file: "other-receiver/a9.ts" }] }],
  ],
  "two-properties": [
    [
      ...sweep("use(input.member.nickname, #);", "use(input.member.serial, #);"),
      filesOf("make({ nickname: # });", "", [6, 7, 8]),
    ],
    [],
  ],
  "two-methods": [
    [{ ...filesOf("check(input).isLike(#);", "", [1, 2, 3, 4]) }, filesOf("check(input).isSame(#);")],
    [],
  ],
  "missing-local": [
    [
      filesOf("announce(#); const emit = input;", 'import { announce } from "kit";'),
      filesOf("emit(#); const emit = input;"),
      filesOf("announce(#);", 'import { announce } from "kit";', [9]),
    ],
    [],
  ],
  "deprecated-but-usual": [
    [
      {
        "old.js":
          "/** @deprecated Use `sendCall`. */\nexport function sendRaw() {}\nexport function sendCall() {}\n",
        "a.js": `import { sendRaw } from "./old.js";\n${"sendRaw();\n".repeat(11)}`,
      },
    ],
    [],
  ],
  "one-convention": [
    [
      { ...logger, ...filesOf("console.info(#); console.error(#);", logs, many(1, 5)) },
      filesOf("log.info(#); log.error(#);", logs),
      filesOf("log.info(#); log.fatal(#);", logs, [4, 5]),
      {
        ...filesOf("console.info(#); console.error(#);", "", [9]),
        "../eslint.config.js": '// "no-console": "off"',
      },
    ],
    [{ name: "prefer-log", form: "config", variants: [{}], violations: { length: 4 } }],
  ],
  "under-way": [
    [
      filesOf("oldSave(#);", "", many(1, 28)),
      ...[1, 4, 7, 10].map((from) => filesOf("newSave(#);", "", many(from, 3))),
    ],
    [{ after: "newSave($$args)", violations: { length: 32 } }],
  ],
  "prose-successor": [
    [
      {
        "old.js":
          "/** @deprecated Prefer using events. */\nexport function watch() {}\nexport function using() {}\n",
        "a.js": 'import { watch } from "./old.js";\nwatch();\n',
      },
    ],
    [{ after: "" }],
  ],
  "two-successors": [
    [
      {
        "old.js":
          "/** @deprecated Use `copyFlat` or `copyDeep`. */\nexport function copy(a) {}\nexport function copyFlat(a) {}\nexport function copyDeep(a) {}\n",
        "a.js": 'import { copy } from "./old.js";\ncopy(1);\n',
      },
    ],
    [{ after: "" }],
  ],
  "helper-alike": [
    helper("isPair", "(a) => JSON.parse(a).length === 2", "schema", "JSON.parse(oldSchema).length === 2"),
    [{}],
  ],
  "helper-unlike": [
    helper("isQuery", "(e) => e.type === 'query'", "definition", "action.type === 'query'"),
    [],
  ],
  "helper-typed": [
    helper(
      "isFor",
      "(a: Runtime, b) => !!a && a.trim().startsWith(b)",
      "a, b",
      "!!x && x.trim().startsWith(y)",
    ),
    [],
  ],
  "helper-narrower": [
    [
      {
        "tag.ts": "export function tagOf(id: string) {\n  use(id);\n}\n",
        "help.ts":
          'import { tagOf } from "./tag.js";\ntype Id = "a";\nexport const byId = (id: Id) => page.locate(tagOf(id));\n',
        "a.ts": `import { byId } from "./help.js";\nimport { tagOf } from "./tag.js";\n${"use(byId(a));\n".repeat(10)}${"use(page.locate(tagOf(text)));\n".repeat(2)}`,
      },
    ],
    [],
  ],
  "helper-open": [
    helper("isNear", "(a, b, e) => Math.abs(a - b) < e", "a, b, c", "Math.abs(x - y) < radius"),
    [],
  ],
};

describe("in a long history", () => {
  let rules;
  beforeAll(async () => {
    const inFolder = (name, files) =>
      Object.fromEntries(Object.entries(files).map(([file, text]) => [`${name}/${file}`, text]));
    const at = (pick) =>
      Object.assign({}, ...Object.entries(cases).map(([name, [steps]]) => inFolder(name, pick(steps))));
    const repository = createRepository(at((steps) => steps[0]));
    for (const [name, [steps]] of Object.entries(cases))
      for (const files of steps.slice(1))
        repository.commit("Work", inFolder(name, files), "2030-01-01T00:00:00Z");
    rules = (await mineRepository(lengthened(repository, "2030-01-02").root)).rules.map(summarise);
  });

  test.each(Object.keys(cases))("the case %s gives the right rules", (name) => {
    expect(rules.filter(({ files }) => files.some((glob) => glob.startsWith(`${name}/`)))).toMatchObject(
      cases[name][1],
    );
  });
});

test.each([
  [[6], 249, true],
  [[6], 250, false],
  [[3, 3], 499, true],
  [[14, 15], 500, false],
  [[15, 15], 3000, true],
  [[2, 2, 2], 3000, true],
  [[60], 3000, true],
])("whether commits of %j edits repeat a change in a history of %i is %s", (counts, commits, expected) => {
  const edits = counts.flatMap((count) => Array(count).fill({ commit: {} }));
  expect(isRepeated(edits, commits)).toBe(expected);
});

test("a migration that left nothing behind is proposed until a year has passed", async () => {
  const slicing = (method, ids) => filesOf(`use(input.a#.${method}(1));`, "", ids);
  const repository = createRepository(slicing("substr", many(1, 8)));
  for (const id of [1, 3, 5, 7])
    repository.commit("Fix a bug", slicing("slice", [id, id + 1]), "2020-01-01T00:00:00Z");
  for (const [date, isDormant] of [
    ["2020-06-01", false],
    ["2022-01-01", true],
  ]) {
    const { rules } = await mineRepository(lengthened(repository, date, 100).root);
    expect(rules).toMatchObject([{ name: "prefer-slice", isDormant }]);
  }
});
