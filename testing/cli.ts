import { execa } from "execa";
import { packageFile } from "../checkout/package-files.ts";

export const cliPath = packageFile("dist/eslint-factory.js");

export interface CliResult {
  exitCode: number | undefined;
  stdout: string;
  stderr: string;
  /** Stdout, parsed. Loosely typed because tests pick it apart freely. */
  // eslint-disable-next-line @typescript-eslint/no-explicit-any
  json(): any;
}

/** Runs the built command as a user would. A non-zero exit is a result, not an error. */
export async function cli(cwd: string, args: string[], env: NodeJS.ProcessEnv = {}): Promise<CliResult> {
  const { exitCode, stdout, stderr } = await execa(process.execPath, [cliPath, ...args], {
    cwd,
    env,
    stdin: "ignore",
    reject: false,
  });
  return { exitCode, stdout, stderr, json: () => JSON.parse(stdout) };
}
