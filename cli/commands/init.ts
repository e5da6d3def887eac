import { createInterface } from "node:readline/promises";
import { FactoryError } from "../../plans/errors.ts";
import { setUpActions } from "../../workflows/init.ts";
import type { Invocation, Reply } from "../command.ts";
import { describeChanges, listChanges } from "../file-changes.ts";

export default async function init(
  invocation: Invocation<{ repo?: string; mode?: string; check?: boolean }>,
): Promise<Reply> {
  const canAsk = !invocation.json && process.stdin.isTTY && process.stderr.isTTY;
  const options = { ...invocation.options, askMode: canAsk ? askMode : undefined };
  const { name, mode, changes, notices, installs, steps } = await setUpActions(
    await invocation.repository(),
    options,
  );
  notices.forEach(invocation.warn);
  return {
    json: {
      repository: name ?? null,
      mode,
      files: listChanges(changes),
      notices,
      installs,
      next_steps: steps,
    },
    text: () =>
      [
        describeChanges(changes) || "Everything is up to date.",
        ...installs,
        `The factory is in ${mode} mode. Still to do:`,
        steps.map((step, index) => `  ${index + 1}. ${step}`).join("\n"),
      ].join("\n\n"),
  };
}

async function askMode(): Promise<string> {
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  try {
    const answer = await terminal.question(
      "review  patches arrive as issues with a download; nothing is assigned\n" +
        "live    it opens draft pull requests, and may assign issues to Copilot\n" +
        "Which mode? [review] ",
    );
    return answer.trim().toLowerCase() || "review";
  } catch {
    throw new FactoryError("no_mode", "No mode was chosen.", "Answer the question, or pass --mode.");
  } finally {
    terminal.close();
  }
}
