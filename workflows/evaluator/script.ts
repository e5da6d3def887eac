import { isUtf8 } from "node:buffer";
import { lstatSync, readFileSync, realpathSync } from "node:fs";
import path from "node:path";
import { FactoryError } from "../../plans/errors.ts";
import { sha256 } from "../../plans/hash.ts";

const MAX_BYTES = 65_536;
export const SEAL = "# Frozen by eslint-factory. The SHA-256 of the lines below is ";

/** An evaluator's exact text, and the digest that names its generation. */
export interface Script {
  text: string;
  digest: string;
}

export const scriptOf = (text: string): Script => ({ text, digest: sha256(text) });

export function badEvaluator(file: string, why: string): FactoryError {
  return new FactoryError(
    "bad_evaluator",
    `The evaluator ${file} ${why}.`,
    "Restore it from git, or freeze a new one with `eslint-factory adopt --again`.",
  );
}

/** A repository's evaluator, or undefined if there is no such file. Throws unless it may be run. */
export function readScript(root: string, file: string): Script | undefined {
  const place = path.resolve(root, file);
  const stats = lstatSync(place, { throwIfNoEntry: false });
  if (!stats) return undefined;
  if (!stats.isFile()) throw badEvaluator(file, "is not a regular file");
  if (!realpathSync(place).startsWith(realpathSync(root) + path.sep)) {
    throw badEvaluator(file, "lies outside the repository");
  }
  if (stats.size > MAX_BYTES) throw badEvaluator(file, `is larger than ${MAX_BYTES} bytes`);
  return checkedScript(file, readFileSync(place));
}

export function checkedScript(file: string, bytes: Uint8Array): Script {
  if (!isUtf8(bytes)) throw badEvaluator(file, "is not UTF-8");
  // Git may check it out with CRLF. Bash cannot run that, and the digest is that of the committed file.
  const text = new TextDecoder().decode(bytes).replaceAll("\r\n", "\n");
  const [shebang = "", second = "", ...rest] = text.split("\n");
  if (!["#!/usr/bin/env bash", "#!/bin/bash"].includes(shebang)) {
    throw badEvaluator(file, "does not begin with #!/usr/bin/env bash");
  }
  if (text.includes(SEAL) && second !== SEAL + sha256(rest.join("\n"))) {
    throw badEvaluator(file, "no longer has the digest that it was frozen with");
  }
  return scriptOf(text);
}
