import { FactReader } from "../cache/facts.ts";
import type { Engine } from "../engine.ts";
import { relativePath } from "../places.ts";
import type { Input, LintJob, LintTask } from "../protocol.ts";
import { LintWatch } from "../reuse/lint-watch.ts";
import { Plugins } from "../reuse/plugins.ts";
import { Reuse } from "../reuse/reuse.ts";
import { FileLinter, type Emit } from "./file-linter.ts";
import { moduleInputs } from "./module-inputs.ts";
import { findSources, openSource } from "./sources.ts";
import type { Trace } from "./trace.ts";

const isCode = ([kind]: Input): boolean => kind === "content";

/** Lints a root, reusing what it can of an earlier run, and tells what the results rest on. */
export class TracedLint {
  #watch?: LintWatch;

  constructor(
    private readonly engine: Engine,
    private readonly trace: Trace,
  ) {}

  async run(job: LintJob, { earlier, cacheDir }: LintTask & { kind: "trace" }, emit: Emit): Promise<void> {
    const { engine, trace } = this;
    const { places, flags } = job;
    const withModules = (inputs: Input[]): Input[] => [
      ...inputs,
      ...trace.unseen(() => moduleInputs(places, inputs)),
    ];

    const files = await findSources(job, engine, emit);
    trace.discountReads(files);
    const setUp = [...trace.take(), ...trace.takeFromThreads()];
    const loaded = withModules(setUp.filter(isCode));
    // The rest of what setting up consulted shows in each file's config, which its key covers.
    const consulted = setUp.filter((input) => !isCode(input));
    const sources = files.map((file): Input => ["content", file]);
    emit({ type: "loaded", inputs: [...loaded, ...sources] });

    const plugins = new Plugins(
      { files: loaded.filter(isCode).map(([, file]) => file), complete: trace.seesModules() },
      flags.some((flag) => flag.startsWith("--rulesdir")),
    );
    const linter = new FileLinter(job, engine, emit);
    const facts = new FactReader(places, cacheDir, {}, trace.since);
    // The parsers are loaded by now.
    const watch = (this.#watch ??= new LintWatch(trace));
    const reuse = trace.unseen(
      () => new Reuse({ places, plugins, linter, facts, watch, consulted, files }, earlier),
    );
    for (const file of files) {
      const outcome = reuse.lint(await trace.unseen(() => openSource(engine, file)));
      const name = relativePath(places.root, file);
      emit(outcome ? { type: "file", file: name, ...outcome } : { type: "unchanged", file: name });
    }

    const { bases, shared, confirmed } = reuse.finish();
    const inputs = {
      shared: [...loaded, ...withModules([...shared, ...trace.takeFromThreads()])],
      whole: [...consulted, ...trace.take(), ...confirmed, ...sources],
      since: trace.since,
      isComplete: trace.isComplete(),
    };
    emit({ type: "done", inputs, bases });
  }
}
