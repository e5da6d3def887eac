// Usage: tsx bench/proof-soundness.ts same|laws [PROVEN_EDITS] [FIRST_SEED]
// Runs both versions of each edit that the prover calls safe, until that many have been compared.
import { tryLaws, trySameProgram } from "../testing/random-programs.ts";
import { loadSandbox } from "../workers/refiner/oracles/sandbox.ts";

const [kind, wanted = "100000", first = "0"] = process.argv.slice(2);
const trial = kind === "laws" ? tryLaws : trySameProgram;
await loadSandbox();

let [seed, proven, disagreements] = [Number(first), 0, 0];
for (; proven < Number(wanted); seed++) {
  const result = trial(seed);
  proven += result.proven;
  if (result.disagreement && ++disagreements <= 10)
    console.log(`Seed ${seed}:\n${result.disagreement.before}${result.disagreement.after}`);
}
console.log(`${seed - Number(first)} programs, ${proven} proven edits, ${disagreements} disagreements.`);
process.exitCode = Number(disagreements > 0);
