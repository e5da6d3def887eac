import { openSync, readFileSync, writeSync } from "node:fs";
import path from "node:path";
import { json } from "node:stream/consumers";
import type { Linter } from "eslint";
import { sha256 } from "../../../plans/hash.ts";
import { openEngine, type Engine } from "../engine.ts";
import { portableText, relativePath } from "../places.ts";
import type { Input, LintJob, TracedInputs } from "../protocol.ts";
import { fileLocalConfig } from "./file-local.ts";
import { Judge, type Emit } from "./judge.ts";
import { moduleInputs } from "./module-inputs.ts";
import { inlineConfigOf } from "./rule-set.ts";
import { startTrace } from "./trace.ts";

const job = (await json(process.stdin)) as LintJob;
const events = openSync(job.eventsFile, "w");
const emit: Emit = (event) => void writeSync(events, `${JSON.stringify(event)}\n`);
const nameOf = (file: string): string => relativePath(job.places.root, file);

async function start(): Promise<{ engine: Engine; judge: Judge; files: string[] }> {
  const engine = await openEngine(job.flags);
  const files = await engine.findFiles(job.patterns);
  emit({ type: "found", eslintVersion: engine.version, files: files.map(nameOf) });
  return { engine, files, judge: new Judge(job, engine, emit) };
}

async function lintAll(): Promise<undefined> {
  // A single run would judge each later pass of fixes by the types of the first.
  if (job.task.kind === "fix") process.env.TSESTREE_SINGLE_RUN = "false";
  const { judge, files } = await start();
  for (const file of files) await judge.judge(file, readFileSync(file, "utf8"));
}

/** Files whose rules see nothing else go first, so that what the other rules read is not held against them. */
async function lintTraced(knownKeys: Record<string, string>): Promise<TracedInputs> {
  const since = Date.now();
  const trace = startTrace();
  const read = (file: string): string => trace.unseen(() => readFileSync(file, "utf8"));
  const { engine, judge, files } = await start();
  trace.discountReads(files);
  const setUp = trace.take();
  const keyOf = keyMaker(engine, [...setUp, ...trace.unseen(() => moduleInputs(job.places, setUp))]);

  const entangled: string[] = [];
  for (const file of files) {
    const text = read(file);
    const key = await keyOf(file, text);
    if (!key) entangled.push(file);
    else if (key === knownKeys[nameOf(file)]) emit({ type: "unchanged", file: nameOf(file), key });
    else await judge.judge(file, text, key);
  }
  // The rest of what setting up consulted shows in each file's config, which its key covers.
  const isCode = ([kind]: Input): boolean => kind === "content";
  const withModules = (inputs: Input[]): Input[] => [
    ...inputs,
    ...trace.unseen(() => moduleInputs(job.places, inputs)),
  ];
  const shared = withModules([...setUp.filter(isCode), ...trace.take()]);

  for (const file of entangled) await judge.judge(file, read(file));
  const late = entangled.length > 0 ? withModules(trace.take()) : [];
  const sources = files.map((file): Input => ["content", file]);
  return { shared, whole: [...setUp.filter((input) => !isCode(input)), ...late, ...sources], since };
}

function keyMaker(
  engine: Engine,
  loaded: Input[],
): (file: string, text: string) => Promise<string | undefined> {
  const isLoaded = (name: string): boolean => {
    const folder = path.join("node_modules", name, path.sep);
    return loaded.some(([kind, file]) => kind === "content" && file.includes(folder));
  };
  const replacesCoreRules = job.flags.some((flag) => flag.startsWith("--rulesdir"));
  const digests = new WeakMap<Linter.Config, string | undefined>();

  return async (file, text) => {
    // A comment can turn on any plugin's rule.
    if (replacesCoreRules || inlineConfigOf(text).includes("/")) return undefined;
    const config = (await engine.eslint.calculateConfigForFile(file)) as Linter.Config;
    if (!digests.has(config)) {
      const written = fileLocalConfig(config, isLoaded);
      digests.set(config, written && sha256(portableText(job.places, written)));
    }
    const digest = digests.get(config);
    return digest && sha256(digest + text).slice(0, 32);
  };
}

emit({
  type: "done",
  inputs: await (job.task.kind === "trace" ? lintTraced(job.task.knownKeys) : lintAll()),
});
// Plugins leave watchers and threads behind.
process.exit(0);
