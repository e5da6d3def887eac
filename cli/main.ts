#!/usr/bin/env node
import { Command, CommanderError } from "commander";
import { callerIn } from "../checkout/caller.ts";
import { diskError } from "../checkout/disk.ts";
import manifest from "../package.json" with { type: "json" };
import { FactoryError } from "../plans/errors.ts";
import { parseNumber } from "../plans/options.ts";
import type { CommandSpec } from "./command.ts";
import { commands } from "./specs.ts";
import { clearProgress, printable, progress, warn } from "./terminal.ts";

const COULD_NOT = 2;
const WIDEST = 120;

const program = new Command("eslint-factory")
  .description(manifest.description)
  .version(manifest.version)
  .option("-C <dir>", "act on the repository in this folder")
  .option("--json", "print one JSON document; progress goes to stderr")
  .option("--cache-dir <dir>", "keep the cache here instead of under .git")
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError("Add --help to see what is accepted.")
  .addHelpText("after", "\nStart with:\n  eslint-factory fix --dry-run\n  eslint-factory run")
  .exitOverride();

function register(spec: CommandSpec): void {
  const [, group, usage = ""] = /^(?:([a-z-]+) (?=[a-z]))?(.*)$/.exec(spec.usage) ?? [];
  const parent = group
    ? (program.commands.find((command) => command.name() === group) ??
      program.command(group, { hidden: spec.hidden }).description(`inspect and steer the ${group}`))
    : program;
  const command = parent.command(usage, { hidden: spec.hidden }).description(spec.summary);
  for (const [flags, description] of spec.options ?? []) {
    const name = /^(\S+) <n>$/.exec(flags)?.[1];
    if (name) command.option(flags, description, (text) => parseNumber(name, text));
    else if (description.endsWith("may be repeated"))
      command.option(flags, description, (text, earlier: string[] = []) => [...earlier, text]);
    else command.option(flags, description);
  }
  if (spec.examples) {
    command.addHelpText("after", ["\nExamples:", ...spec.examples].join("\n  eslint-factory "));
  }
  command.action(() => execute(spec, command));
}

async function execute(spec: CommandSpec, command: Command): Promise<void> {
  const { C, json = false, cacheDir } = program.opts<{ C?: string; json?: boolean; cacheDir?: string }>();
  const { default: handler } = await spec.load();
  const reply = await handler({
    ...callerIn(C, cacheDir),
    args: command.args,
    options: command.opts() as never,
    json,
    progress,
    warn,
    optionName: (key) => `--${key.replace(/[A-Z]/g, "-$&").toLowerCase()}`,
  });
  clearProgress();
  process.exitCode = reply.exitCode ?? 0;
  if (reply.styled && !json && process.stdout.isTTY && process.env.TERM !== "dumb") {
    const { printPaged } = await import("./pager.ts");
    return printPaged(`${await reply.styled(Math.min(process.stdout.columns || 80, WIDEST))}\n`);
  }
  const output = json ? JSON.stringify(reply.json) : printable(reply.text());
  if (output) process.stdout.write(`${output}\n`);
}

function explain(error: unknown): FactoryError {
  if (error instanceof FactoryError) return error;
  const { syscall, message, stack } = error as NodeJS.ErrnoException;
  const known = diskError(error);
  if (known) return known;
  if (syscall)
    return new FactoryError(
      "system_error",
      `${message}.`,
      "Check that the path exists and that you may use it.",
    );
  return new FactoryError(
    "bug",
    stack ?? String(error),
    "This is a bug in eslint-factory. Please report it with the lines above.",
  );
}

// `eslint-factory queue log | head` closes the pipe early.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
});

commands.forEach(register);
try {
  await program.parseAsync();
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : COULD_NOT;
  } else {
    const { code, message, remedy } = explain(error);
    clearProgress();
    warn(`error: ${message}\n${remedy}`);
    if (program.opts().json)
      process.stdout.write(`${JSON.stringify({ error: { code, message, remedy } })}\n`);
    process.exitCode = COULD_NOT;
  }
}
