import { describe, expect, test } from "vitest";
import { buildFleetNode } from "../../plans/daily-plan.ts";
import { settingsFrom } from "../../checkout/settings.ts";
import { effectiveMode } from "./day-plan.ts";
import { controlPolicy, workerRefusal } from "./policy.ts";
import { policyRefusal, routeOf } from "./route.ts";

const policyOf = (own, plane = {}) =>
  controlPolicy({ "control-plane": { ...plane, packages: { "eslint-factory": own } } });
const miner = (more = {}) => ({ miner: { workflow: "eslint-miner", ...more } });

test("every combination of default, package, target, ceiling and request", () => {
  const choices = { "-": undefined, r: "review", l: "live" };
  const letters = Object.keys(choices);
  // By default, package and target: the last that is set decides.
  const resolvesLive = new Set("--l -rl -ll r-l rrl rll l-l lrl lll -l- rl- ll- l--".split(" "));
  // By ceiling and request.
  const whenLive = {
    "--": "live",
    "-r": "review",
    "-l": "live",
    "r-": "review",
    rr: "review",
    rl: "refused",
    "l-": "live",
    lr: "review",
    ll: "live",
  };
  const whenReview = { "-": "review", r: "review", l: "refused" };

  const combinations = [1, 2, 3, 4].reduce(
    (words) => words.flatMap((word) => letters.map((letter) => word + letter)),
    letters,
  );
  expect(combinations).toHaveLength(243);
  for (const word of combinations) {
    const [byDefault, byPackage, byTarget, ceiling, request] = [...word].map((letter) => choices[letter]);
    const own = {
      mode: byPackage,
      targets: { "Acme/App": { mode: byTarget } },
      workers: miner({ "max-mode": ceiling }),
    };
    const policy = policyOf(JSON.parse(JSON.stringify(own)), { defaults: { mode: byDefault } });
    const decide = () => effectiveMode(policy, "acme/app", "eslint-miner", request);
    const expected = resolvesLive.has(word.slice(0, 3)) ? whenLive[word.slice(3)] : whenReview[word[4]];
    if (expected === "refused") expect(decide, word).toThrow("can only narrow");
    else expect(decide(), word).toBe(expected);
  }
});

test.each([
  ["no packages section", controlPolicy({}), undefined],
  ["a declared worker", policyOf({ workers: miner() }), undefined],
  ["a disabled worker", policyOf({ workers: miner({ enabled: false }) }), "worker_disabled"],
  ["a disabled package", policyOf({ enabled: false, workers: miner() }), "worker_disabled"],
  ["an undeclared worker", policyOf({ workers: {} }), "worker_undeclared"],
])("%s", (_name, policy, reason) => {
  expect(workerRefusal(policy, "eslint-miner")?.reason).toBe(reason);
});

test.each([
  [{ defaults: { mode: "${{ vars.MODE }}" } }, "must be one of review, live"],
  [{ defaults: { "max-repositories": 1001 } }, "must be <= 1000"],
  [{ scope: { "allowed-owners": ["${{ github.actor }}"] } }, "must match"],
  [{ packages: { a: { targets: { "no-slash": {} } } } }, "no-slash"],
  [{ packages: { a: { workers: { miner: {} } } } }, 'workflow" is required'],
  [
    { packages: { "eslint-factory": { workers: { a: { workflow: "x" }, b: { workflow: "x" } } } } },
    "names x twice",
  ],
])("the policy %j is refused", async (plane, cause) => {
  await expect(settingsFrom(JSON.stringify({ "control-plane": plane })).then(controlPolicy)).rejects.toThrow(
    cause,
  );
});

describe("an envelope", () => {
  const identity = (repository, repository_id) => ({ host: "github.com", repository, repository_id });
  const central = { repository: identity("acme/control", "1"), webUrl: "https://github.com/acme/control" };
  const policy = policyOf({ workers: miner() }, { scope: { "allowed-owners": ["acme"] } });
  const envelope = {
    target_repo: "acme/app",
    safe_output_mode: "review",
    safe_output_repo: "acme/control",
    correlation_id: "77-1",
    central_repo: "acme/control",
    control_plane_run_url: "https://github.com/acme/control/actions/runs/77",
  };
  const verdict = (changes, target = identity("acme/app", "2")) => {
    const { payload } = buildFleetNode(
      "2027-01-01",
      target,
      { profile: "eslint-miner", pool: "default", outputs: {} },
      { ...envelope, ...changes },
    );
    const route = routeOf(central, policy, payload);
    return route.reason ?? policyRefusal(policy, "eslint-miner", route)?.reason;
  };

  test.each([
    [{}, undefined],
    [{ correlation_id: "lint-2027-01-01-001" }, undefined],
    [{ token: "secret" }, "bad_envelope"],
    [{ safe_output_mode: "staged" }, "bad_envelope"],
    [{ central_repo: "acme/other" }, "bad_envelope"],
    [{ correlation_id: "78-1" }, "bad_envelope"],
    [{ control_plane_run_url: "https://example.invalid/77" }, "bad_envelope"],
    [{ safe_output_repo: "acme/app" }, "bad_envelope"],
    [{ safe_output_mode: "live" }, "bad_envelope"],
    [{ safe_output_mode: "live", safe_output_repo: "acme/app" }, "mode_above_ceiling"],
    [{ target_repo: "acme/other" }, "wrong_target"],
  ])("with %j gives %s", (changes, reason) => {
    expect(verdict(changes)).toBe(reason);
  });

  test("cannot reach outside the scope", () => {
    expect(verdict({ target_repo: "rival/app" }, identity("rival/app", "3"))).toBe("out_of_scope");
  });

  test("is needed for any repository but the factory's own", () => {
    const payload = { resource_scope: { version: 1, resources: [identity("acme/app", "2")] } };
    expect(routeOf(central, policy, payload)).toMatchObject({ reason: "wrong_target" });
  });
});
