import type { Script, Shift } from "./scripted-days.ts";

// A made-up team's sixty days. graders/evaluator/grade.test.ts works out what each run is worth.

const commit = "c".repeat(40);
const pullRequest = (key: string, title: string) => ({ type: "create_pull_request", key, title });
const issue = (key: string, title: string) => ({ type: "create_issue", key, title });

const rules = [
  {
    key: "use-logger",
    title: "Add a rule: logger.error, not console.error",
    proposed: 0,
    merged: 5,
    off: 45,
  },
  { key: "use-money", title: "Add a rule: Money.of for prices", proposed: 7, rejected: 9 },
  { key: "await-flush", title: "Add a rule: await every flush()", proposed: 14, merged: 16, off: 25 },
  { key: "use-clock", title: "Add a rule: clock.now, not Date.now", proposed: 42, merged: 44 },
];

function miner(day: number): Shift {
  const today = rules.filter(({ proposed }) => proposed === day);
  const earlier = rules.filter(({ proposed }) => proposed < day);
  return {
    outputs: today.map(({ key, title }) => pullRequest(key, title)),
    evidence: {
      commit,
      proposed: today.map(({ key }) => ({ key, rule: `local/${key}` })),
      rules: earlier.map(({ key, merged = Infinity, rejected = Infinity, off = Infinity }) => {
        const rule = `local/${key}`;
        if (day >= merged) return { key, rule, fate: "merged", enabled: day === 30 ? null : day < off };
        return { key, rule, fate: day >= rejected ? "rejected" : "open", enabled: null };
      }),
    },
  };
}

const bugs = [
  { key: "crash", title: "no-sync-read crashes on fs.readFileSync()", filed: 1, fixed: 12 },
  { key: "shadow", title: "no-sync-read reports a local variable named fs", filed: 1, fixed: 40 },
  { key: "twin", title: "no-sync-read crashes again", filed: 1, fixed: 12, duplicate: true },
  { key: "comment", title: "no-sync-read's fix drops a comment", filed: 20, silenced: 25 },
  { key: "spread", title: "no-sync-read crashes on a spread argument", filed: 50 },
];

function refiner(day: number): Shift {
  const today = bugs.filter(({ filed }) => filed === day);
  return {
    outputs: today.map(({ key, title, duplicate }) => ({ ...issue(key, title), duplicate })),
    evidence: {
      commit,
      filed: today.map(({ key }) => key),
      findings: bugs
        .filter(({ filed }) => filed <= day)
        .map(({ key, fixed = Infinity, silenced = Infinity }) => {
          const status = day >= fixed ? "fixed" : day >= silenced ? "silenced" : "open";
          return { key, rule: "local/no-sync-read", kind: "crash", status };
        }),
    },
  };
}

/** Each goes down by `perDay` from the day after it is assigned. */
const debts = [
  { rule: "eqeqeq", owner: "@shop/checkout", size: 40, assigned: 0, perDay: 2 },
  { rule: "prefer-const", owner: "@shop/catalog", size: 60, assigned: 16, perDay: 3 },
  { rule: "no-param-reassign", owner: "@shop/checkout", size: 20, assigned: 22, perDay: 1, off: 25 },
  { rule: "no-unused-vars", owner: "", size: 50, assigned: 38, perDay: 3 },
  { rule: "no-shadow", owner: "@shop/catalog", size: 35, assigned: 59, perDay: 0 },
];

function monster(day: number): Shift {
  if (day === 30) {
    const evidence = { commit, verdict: "failed", debt: [], assigned: [], fixed: [], silenced: [] };
    return { evidence, failure: "The scan failed: src/cart.js does not parse." };
  }
  const states = debts.map(({ rule, owner, size, assigned, perDay, off = Infinity }) => {
    const ids = Array.from({ length: size }, (_, index) => `${rule}-${index}`);
    const fixed = ids.slice(0, Math.max(0, Math.min(day, off) - assigned) * perDay);
    const silenced = day >= off ? ids.slice(fixed.length) : [];
    return { rule, owner, ids, fixed, silenced, isNew: assigned === day };
  });
  const today = states.filter(({ isNew }) => isNew);
  return {
    outputs: today.map(({ rule }) => issue(rule, `Fix ${rule}`)),
    evidence: {
      commit,
      verdict: "findings",
      debt: states.map(({ rule, owner, ids, fixed, silenced }) => ({
        rule,
        owner,
        count: ids.length - fixed.length - silenced.length,
      })),
      assigned: today.map(({ rule, ids }) => ({ item: rule, fingerprints: ids })),
      fixed: states.flatMap(({ fixed }) => fixed),
      silenced: states.flatMap(({ silenced }) => silenced),
    },
  };
}

export const sixtyDays: Script = (day) => ({
  "eslint-miner": miner(day),
  "eslint-refiner": refiner(day),
  "eslint-monster": monster(day),
});
