import type { Repository } from "../checkout/repository.ts";

/** What every command is given. */
export interface Invocation<Options = object> {
  args: string[];
  options: Options;
  /** The folder named by -C, or the current one. Paths typed by the user are relative to it. */
  cwd: string;
  json: boolean;
  repository(): Promise<Repository>;
  /** One line to stderr: rewritten in place on a terminal, plain in a pipe. */
  progress(message: string): void;
  /** A line to stderr that stays. */
  warn(message: string): void;
}

export interface Reply {
  /** Printed with --json. */
  json: unknown;
  /** Printed otherwise. */
  text(): string;
  /** Exit 2 also follows any thrown error. */
  exitCode?: 0 | 1 | 2;
}

export type Handler<Options = object> = (invocation: Invocation<Options>) => Promise<Reply>;

/** A command's help. Its code is loaded only when it runs, which keeps start-up short. */
export interface CommandSpec {
  /** Its name and arguments, such as `queue explain [work]`. */
  usage: string;
  summary: string;
  options?: [flags: string, description: string][];
  examples?: string[];
  /** For steps that workflows and child processes run. */
  hidden?: boolean;
  load(): Promise<{ default: Handler<never> }>;
}
