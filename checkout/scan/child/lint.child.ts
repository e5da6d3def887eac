import { existsSync, openSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { json } from "node:stream/consumers";
import { openEngine, type Engine } from "../engine.ts";
import { relativePath } from "../places.ts";
import type { FileResult, Input, LintJob, TracedInputs } from "../protocol.ts";
import { keyMaker } from "./file-local.ts";
import { FileLinter, type Emit, type Source } from "./file-linter.ts";
import { moduleInputs } from "./module-inputs.ts";
import { PluginMemory } from "./plugin-memory.ts";
import { startTrace } from "./trace.ts";

const job = (await json(process.stdin)) as LintJob;
const events = openSync(job.eventsFile, "w");
const emit: Emit = (event) => writeFileSync(events, `${JSON.stringify(event)}\n`);
const nameOf = (file: string): string => relativePath(job.places.root, file);
const tell = (file: string, result: FileResult, key?: string): void =>
  emit({ type: "file", file: nameOf(file), result, key });
const isCode = ([kind]: Input): boolean => kind === "content";

async function start(): Promise<{ engine: Engine; linter: FileLinter; files: string[] }> {
  const engine = await openEngine(job.flags);
  const files = await engine.findFiles(job.patterns, job.within);
  const found = new Set(files);
  const missed = job.expected
    .map((file) => path.join(job.places.root, file))
    .filter((file) => !found.has(file));
  const leftOut = await engine.notIgnored(missed.filter((file) => existsSync(file)));
  emit({
    type: "found",
    eslintVersion: engine.version,
    files: files.map(nameOf),
    leftOut: leftOut.map(nameOf),
  });
  return { engine, files, linter: new FileLinter(job, engine, emit) };
}

async function open({ eslint }: Engine, file: string): Promise<Source> {
  return { file, text: readFileSync(file, "utf8"), config: await eslint.calculateConfigForFile(file) };
}

async function lintAll(): Promise<undefined> {
  // A single run would judge each later pass of fixes by the types of the first.
  if (job.task.kind === "fix") process.env.TSESTREE_SINGLE_RUN = "false";
  const { engine, linter, files } = await start();
  for (const file of files) tell(file, linter.report(await open(engine, file)));
}

/** Files whose rules see nothing else go first, so that what the other rules read is not held against them. */
async function lintTraced(knownKeys: Record<string, string>): Promise<TracedInputs> {
  const since = Date.now();
  const trace = startTrace(`${job.eventsFile}.threads`);
  const withModules = (inputs: Input[]): Input[] => [
    ...inputs,
    ...trace.unseen(() => moduleInputs(job.places, inputs)),
  ];
  const { engine, linter, files } = await start();
  trace.discountReads(files);
  const setUp = trace.take();
  const loaded = withModules(setUp.filter(isCode));
  const sources = files.map((file): Input => ["content", file]);
  emit({ type: "loaded", inputs: [...loaded, ...sources] });
  const keyOf = keyMaker(job, { inputs: loaded, complete: trace.seesModules() });

  const memory = new PluginMemory(job.places);
  const entangled: string[] = [];
  for (const file of files) {
    const source = await trace.unseen(() => open(engine, file));
    const ownKey = keyOf(source);
    const key = ownKey && memory.keyWith(ownKey);
    if (!key) entangled.push(file);
    else if (key === knownKeys[nameOf(file)]) emit({ type: "unchanged", file: nameOf(file), key });
    else {
      const [result, inputs] = trace.during(() => linter.report(source));
      // A crash may come of the machine, as a stack overflow does.
      const isKept = !memory.learnsFrom(file, inputs) && result.state !== "crashed";
      tell(file, result, isKept ? key : undefined);
    }
  }
  const shared = [...loaded, ...withModules(trace.take())];

  for (const file of entangled) tell(file, linter.report(await trace.unseen(() => open(engine, file))));
  const late = entangled.length > 0 ? withModules(trace.take()) : [];
  // The rest of what setting up consulted shows in each file's config, which its key covers.
  return { shared, whole: [...setUp.filter((input) => !isCode(input)), ...late, ...sources], since };
}

emit({
  type: "done",
  inputs: await (job.task.kind === "trace" ? lintTraced(job.task.knownKeys) : lintAll()),
});
// Plugins leave watchers and threads behind.
process.exit(0);
