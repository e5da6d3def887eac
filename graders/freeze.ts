import { readFileSync } from "node:fs";
import { packageFile } from "../checkout/package-files.ts";
import { sha256 } from "../plans/hash.ts";
import { scriptOf, SEAL, type Script } from "../workflows/evaluator/script.ts";
import type { Terms } from "./evaluator/terms.ts";

/** Wraps the bundled program in Bash that uses builtins only, so that it needs nothing but node and git. */
export function freeze(terms: Terms): Script {
  const body = `# It grades ${terms.worker}. Do not edit it: \`eslint-factory adopt --again\` writes a new generation.
# Usage: --definition | --metric < evidence.json | --grade-run < request.json

IFS= read -r -d '' terms <<'END_OF_TERMS'
${JSON.stringify(terms, null, 2)}
END_OF_TERMS

IFS= read -r -d '' program <<'END_OF_PROGRAM'
${readFileSync(packageFile("dist/evaluator.js"), "utf8").trim()}
END_OF_PROGRAM

exec node --input-type=module --eval "$program" -- "$terms" "$@"
`;
  return scriptOf(`#!/usr/bin/env bash\n${SEAL}${sha256(body)}\n${body}`);
}
