import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { packageFile } from "../checkout/package-files.ts";
import { utcDate } from "../plans/date.ts";
import { workersOn } from "../plans/declaration.ts";
import { createRepository } from "../testing/repository.ts";
import { readDeclaration, readDispatchers, shippedSource } from "./declarations.ts";
import { parseSource } from "./source.ts";

const worker = (more = "") => `---\ntools:\n  work-queue:\n    worker: true\n${more}---\nDo it.\n`;
const memory = (more) =>
  worker(
    `    memory:\n      path: m.json\n      branch-prefix: memory/m\n      schema:\n        type: object\n${more}`,
  );
const dispatcher = (queue, workflows, more = "") =>
  `---\ntools:\n  work-queue: ${queue}\nsafe-outputs:\n  dispatch-workflow:\n    workflows: [${workflows}]\n${more}---\n`;

function rootWith(sources) {
  const repo = createRepository(undefined, { installed: false });
  repo.write(
    Object.fromEntries(Object.entries(sources).map(([name, text]) => [`.github/workflows/${name}`, text])),
  );
  return repo.root;
}

describe("a source is refused by line", () => {
  test.each([
    [worker("engines: x\n"), 'line 5: "engines" is not a known key'],
    [
      worker("safe-outputs:\n  noop:\n  add-comment:\n"),
      'line 7: "safe-outputs.add-comment" is not a known key',
    ],
    [
      worker("safe-outputs:\n  create-issue:\n    max: 0\n"),
      'line 7: "safe-outputs.create-issue.max" must be >= 1',
    ],
    [
      worker("safe-outputs:\n  create-issue:\n    labels:\n      - a\n      - [b]\n"),
      'line 9: "safe-outputs.create-issue.labels.1"',
    ],
    [
      worker("safe-outputs:\n  create-issue:\n    expires: soon\n"),
      'line 7: "safe-outputs.create-issue.expires" must be a duration',
    ],
    [worker("on:\n  schedule: daily\n"), 'line 6: "on.schedule" is not a known key'],
    [
      worker("on:\n  workflow_dispatch:\n    inputs:\n      work_queue_assignment:\n"),
      /line 8: .* is reserved/,
    ],
    [worker("    require-assignment: false\n"), /line 5: .* must be true/],
    [worker("tools: again\n"), "line 5: Map keys must be unique"],
    [worker("a: &a [*a]\n"), "aliases cannot be expanded"],
    [worker("    memory:\n      path: m.json\n"), 'line 5: "tools.work-queue.memory.schema" is required'],
    [memory("        pattern: x\n"), "line 10: tools.work-queue.memory.schema.pattern is not supported"],
    [memory("      name: create_issue\n"), /line 10: .* no other tool has/],
    [memory("      max-bytes: 262145\n"), /line 10: .* must be <= 262144/],
    [memory("").replace("m.json", "../m.json"), /line 6: .* plain relative path/],
    [dispatcher("true", "a", "on:\n  schedule: hourly\n"), 'line 8: "on.schedule" must be daily'],
    [dispatcher("true", "a", "on:\n  schedule:\n    - cron: 0 24 * * *\n"), /line 9: .* five cron fields/],
    [dispatcher("{ per-day: 2 }", "a"), /line 3: .* more than the 1 listed/],
    [dispatcher('{ pool: "${{ x }}" }', "a"), /line 3: .* letters, digits/],
    ["tools:\n  work-queue: true\n", "line 1: it must open with YAML"],
  ])("%#: $1", (text, message) => {
    expect(() => parseSource("report", text)).toThrow(message);
  });

  test("with every problem at once", () => {
    expect(() => parseSource("report", worker("b: 1\na: 2\n"))).toThrow(/line 5: "b".*\n.*line 6: "a"/);
  });
});

test("a worker declares its outputs, expiry and memory defaults", async () => {
  const outputs =
    "safe-outputs:\n  create-issue: { expires: 7d, labels: [a], max: 3 }\n  create-discussion:\n";
  expect(await readDeclaration(rootWith({ "report.md": memory(outputs) }), "report")).toEqual({
    profile: "report",
    pool: "default",
    outputs: { create_issue: { max: 3, labels: ["a"], expiresHours: 168 }, create_discussion: { max: 1 } },
    memory: {
      name: "persist_work_queue_memory",
      path: "m.json",
      branchPrefix: "memory/m",
      maxBytes: 262_144,
      schema: { type: "object" },
    },
    instructions: "Do it.",
  });
});

test("a source saved on Windows means the same", async () => {
  const saved = `\uFEFF${(await shippedSource("eslint-refiner")).replaceAll("\n", " \r\n")}`;
  expect(await readDeclaration(rootWith({ "eslint-refiner.md": saved }), "eslint-refiner")).toEqual(
    await readDeclaration("/nowhere", "eslint-refiner"),
  );
});

test("a further dispatcher gives its workers its pool, beside the factory", async () => {
  const root = rootWith({
    "daily.md": dispatcher("{ pool: reports, per-day: 1 }", "a, b"),
    "a.md": worker(),
    "b.md": worker(),
  });
  expect(await readDispatchers(root)).toMatchObject([
    { name: "eslint-factory-dispatcher", pool: "default", perDay: 3, maxDispatches: 3 },
    {
      name: "daily",
      pool: "reports",
      perDay: 1,
      maxDispatches: 1,
      workers: [{ pool: "reports" }, { pool: "reports" }],
    },
  ]);
});

test.each([
  [{ "d.md": dispatcher("true", "ghost") }, /line 6: .*ghost.md is no worker/],
  [
    { "d.md": dispatcher("true", "eslint-miner"), "e.md": dispatcher("true", "eslint-monster") },
    "which d already serves",
  ],
  [
    { "d.md": dispatcher("true", "eslint-miner"), "e.md": dispatcher("{ pool: p }", "eslint-miner") },
    "which d already dispatches",
  ],
  [{ "eslint-miner.md": "---\non:\n---\n" }, '"tools.work-queue" is required'],
])("sources that do not fit together are refused: $1", async (sources, message) => {
  await expect(readDispatchers(rootWith(sources))).rejects.toThrow(message);
});

test("in as many days as there are workers, each has as many turns as a day has", () => {
  const day = fc.integer({ min: 10_000, max: 30_000 });
  const property = fc.property(fc.integer({ min: 1, max: 12 }), fc.nat(), day, (count, seed, start) => {
    const rota = { workers: [...Array(count).keys()], perDay: 1 + (seed % count) };
    const days = rota.workers.map((offset) => workersOn(rota, utcDate((start + offset) * 86_400_000)));
    for (const name of rota.workers)
      expect(days.filter((crew) => crew.includes(name))).toHaveLength(rota.perDay);
  });
  fc.assert(property, { seed: 1 });
});

test("the manual's examples are valid sources", () => {
  const examples = readFileSync(packageFile("docs/workflows.md"), "utf8").matchAll(
    /^```markdown\n(.*?)^```/gms,
  );
  expect([...examples].map(([, text]) => parseSource("example", text).kind)).toEqual([
    "worker",
    "dispatcher",
  ]);
});
