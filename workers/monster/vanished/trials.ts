import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { git } from "../../../checkout/git.ts";
import type { Repository } from "../../../checkout/repository.ts";
import type { Diagnostic, UnknownFile } from "../../../checkout/scan/result.ts";
import { scan } from "../../../checkout/scan/scan.ts";
import { setUpFiles } from "../../../checkout/scan/set-up-files.ts";
import { groupBy } from "../../../plans/group-by.ts";
import type { ScanSettings } from "../../../plans/settings/scan.ts";
import { isFixablePath } from "../../silencing.ts";
import { stoppedEarly } from "../debt.ts";
import { withEarlierDependencies } from "./dependencies.ts";
import { BYTES } from "./texts.ts";

/** A file's findings, suppressed ones included, or why it has none. */
export type Trial = Diagnostic[] | UnknownFile["reason"];

export interface Sample {
  file: string;
  text: string;
}

/** Lints earlier or altered code under today's config and packages, in a scratch copy of its own. */
export class Trials {
  readonly #known = new Map<string, Trial>();

  constructor(
    private readonly copy: Repository,
    private readonly settings: ScanSettings | undefined,
  ) {}

  /** One run of ESLint takes a text for each of any number of files. */
  async lint(samples: readonly Sample[]): Promise<void> {
    const fresh = new Map(
      samples.map((one) => [keyOf(one), one] as const).filter(([key]) => !this.#known.has(key)),
    );
    const byFile = [...groupBy([...fresh.values()], ({ file }) => file).values()];
    for (let turn = 0; byFile.some((own) => own[turn]); turn++) {
      const batch = byFile.flatMap((own) => own[turn] ?? []);
      for (const { file, text } of batch) {
        await mkdir(path.join(this.copy.root, file, ".."), { recursive: true });
        await writeFile(path.join(this.copy.root, file), text, BYTES);
      }
      const files = batch.map(({ file }) => file);
      // Staged, so that the reset also removes a deleted file that was brought back.
      await this.#onFiles(["add", "--force"], files);
      const trialOf = await this.#scanAndReset(files);
      for (const sample of batch) this.#known.set(keyOf(sample), trialOf(sample.file));
    }
  }

  /** Of a sample that `lint` was given. */
  of(sample: Sample): Trial {
    return this.#known.get(keyOf(sample)) ?? "not_reached";
  }

  /**
   * Lints `files` with all `changed` code, the lists of dependencies and `configs` as they were at `base`. Undefined
   * if none of those has changed.
   */
  async lintEarlierTree(
    base: string,
    changed: readonly string[],
    files: readonly string[],
    configs: readonly string[],
  ): Promise<((file: string) => Trial) | undefined> {
    const candidates = changed.filter((file) => isFixablePath(file) && !/(^|\/)\./.test(file));
    const manifests = await withEarlierDependencies(this.copy.root, base, changed);
    if (
      manifests.size + configs.length === 0 &&
      candidates.every((file) => files.length === 1 && file === files[0])
    )
      return undefined;
    const setUp = await setUpFiles(this.copy, this.settings, files);
    const code = [...candidates.filter((file) => !setUp.has(file)), ...configs];
    if (code.length + manifests.size === 0) return undefined;
    if (code.length > 0) await this.#onFiles(["restore", `--source=${base}`, "--staged", "--worktree"], code);
    for (const [file, text] of manifests) await writeFile(path.join(this.copy.root, file), text, BYTES);
    return this.#scanAndReset(files);
  }

  async #onFiles(command: string[], files: readonly string[]): Promise<void> {
    await git(this.copy.root, [...command, "--pathspec-from-file=-", "--pathspec-file-nul"], {
      input: files.join("\0"),
      env: { GIT_LITERAL_PATHSPECS: "1" },
    });
  }

  async #scanAndReset(files: readonly string[]): Promise<(file: string) => Trial> {
    const result = await scan(this.copy, this.settings, { files });
    await git(this.copy.root, ["reset", "--hard", "--quiet"]);
    const byFile = groupBy([...result.diagnostics, ...result.suppressedDiagnostics], ({ file }) => file);
    return (file) => {
      if (file in result.linted) return byFile.get(file) ?? [];
      const unknown = result.unknown.find((other) => other.file === file);
      return unknown?.reason ?? (stoppedEarly(result) ? "not_reached" : []);
    };
  }
}

const keyOf = ({ file, text }: Sample): string => `${file}\0${text}`;
