import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { withTempFolder } from "../../../checkout/cleanup.ts";
import { relativePath } from "../../../checkout/scan/places.ts";
import { lowerSuppressions } from "../../../checkout/scan/suppressions.ts";
import { groupBy } from "../../../plans/group-by.ts";
import { withProbes } from "../proof/probes.ts";
import type { Candidate } from "./candidates.ts";
import { firstFailure, mirror, type ChecksCopy } from "./checks-copy.ts";
import { errorCounts } from "./compare-scans.ts";
import type { FileState } from "./drafts.ts";
import type { FixJob, Version } from "./job.ts";
import type { Problem } from "./search.ts";

type States = ReadonlyMap<string, FileState>;

/** The configured checks as a step of the gate. */
export class Checks {
  readonly #executed = new WeakSet<Candidate>();

  constructor(
    private readonly job: FixJob,
    private readonly copy: ChecksCopy,
    private readonly versions: readonly Version[],
    private readonly progress: (message: string) => void,
  ) {}

  /** Judges the scratch copy as it stands. A candidate with no other proof must also be executed. */
  async problems(candidates: Candidate[], drafts: States, accepted: States): Promise<Problem<Candidate>[]> {
    await this.#mirror(drafts);
    const failure = await firstFailure(this.copy, this.progress);
    if (failure) {
      const reason = `makes ${failure.command} ${failure.timedOut ? "time out" : "fail"}`;
      return [
        { key: "", reason, suspects: [candidates.filter(({ basis }) => basis === "tested"), candidates] },
      ];
    }
    const unseen = await this.notExecuted(
      candidates.filter(({ basis }) => basis === "tested"),
      accepted,
    );
    const reason = "is not proven, and no check executes it";
    return unseen.map((candidate) => ({ key: candidate.key, reason, suspects: [[candidate]] }));
  }

  /** Runs the checks with a probe in each changed place. A stale build, or code without tests, sets none off. */
  async notExecuted(candidates: readonly Candidate[], accepted: States): Promise<Candidate[]> {
    const unknown = candidates.filter((candidate) => !this.#executed.has(candidate));
    if (unknown.length === 0) return [];
    await withTempFolder(async (folder) => {
      const log = path.join(folder, "executed");
      writeFileSync(log, "");
      const needs = [...groupBy(unknown, ({ file }) => file)].flatMap(([file, own], index) => {
        const probed = withProbes(file, accepted.get(file)?.text ?? "", own, { log, prefix: `${index}.` });
        writeFileSync(path.join(this.copy.root, this.#name(file)), probed.text);
        return [...probed.needs];
      });
      // A check that the probes upset, such as a formatter, must not keep the next from running.
      for (const command of this.copy.commands)
        await firstFailure({ ...this.copy, commands: [command] }, (message) =>
          this.progress(`${message}, to see what it executes`),
        );
      const hit = new Set(readFileSync(log, "utf8").split("\n"));
      for (const [candidate, ids] of needs)
        if (ids.length > 0 && ids.every((id) => hit.has(id))) this.#executed.add(candidate);
    });
    return unknown.filter((candidate) => !this.#executed.has(candidate));
  }

  /** ESLint fails on a suppression that is no longer needed, and a check may run ESLint. */
  async #mirror(drafts: States): Promise<void> {
    await mirror(this.job.copy.root, this.copy);
    const errors = new Map(this.versions.map(({ file, errors }) => [file, errors]));
    for (const [file, { messages }] of drafts) errors.set(this.#name(file), errorCounts(messages));
    await lowerSuppressions(this.copy, this.job.root, errors);
  }

  #name(file: string): string {
    return relativePath(this.job.copy.root, file);
  }
}
