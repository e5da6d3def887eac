import { settingsPath } from "../../checkout/settings.ts";
import type { Refusal } from "../../plans/briefing.ts";
import { builtInProfiles } from "../../workers/registry.ts";
import { sameName, type Mode } from "../../plans/repository.ts";
import type { ControlPlane } from "../../plans/settings/control.ts";
import { badSettings } from "../../plans/settings/parse.ts";
import type { Settings } from "../../plans/settings/settings.ts";
import type { Scope } from "../hosts/fleet.ts";

export const PACKAGE = "eslint-factory";
export const workersKey = `control-plane.packages.${PACKAGE}.workers`;

type Package = NonNullable<ControlPlane["packages"]>[string];

/** Our package's part of the control plane, with every default filled in. */
export interface ControlPolicy {
  enabled: boolean;
  mode: Mode;
  targets: [name: string, mode: Mode][];
  /** Undefined when there is no `packages` section, and so nothing to declare. */
  workers?: NonNullable<Package["workers"]>[string][];
  maxRepositories: number;
  rolloutPercent: number;
  scanLimit: number;
  scope: Scope;
  reviewRepository?: string;
}

export function controlPolicy(settings: Settings, defaultOwners?: string[]): ControlPolicy {
  const { scope, defaults, packages, inventory } = settings["control-plane"] ?? {};
  const own = { ...defaults, ...packages?.[PACKAGE] };
  const targets = Object.entries(own.targets ?? {});
  const workers = packages && Object.values(own.workers ?? {});
  refuseRepeats(
    workersKey,
    (workers ?? []).map(({ workflow }) => workflow),
  );
  refuseRepeats(
    `control-plane.packages.${PACKAGE}.targets`,
    targets.map(([name]) => name),
  );
  return {
    enabled: own.enabled ?? true,
    mode: own.mode ?? "review",
    targets: targets.flatMap(([name, { mode }]) => (mode ? [[name, mode]] : [])),
    workers,
    maxRepositories: own["max-repositories"] ?? 1,
    rolloutPercent: own["rollout-percent"] ?? 100,
    scanLimit: inventory?.["max-scan-repositories"] ?? 10_000,
    scope: {
      owners: scope?.["allowed-owners"] ?? defaultOwners,
      repositories: scope?.["allowed-repositories"],
    },
    reviewRepository: own["review-repository"],
  };
}

function refuseRepeats(key: string, names: string[]): void {
  const lower = names.map((name) => name.toLowerCase());
  const repeated = names.find((name, index) => lower.indexOf(name.toLowerCase()) !== index);
  if (repeated) throw badSettings(settingsPath, [`"${key}" names ${repeated} twice`], "Keep one of the two.");
}

/** Why policy stops a worker on every target. A user's own worker runs without being listed in the policy. */
export function workerRefusal({ enabled, workers }: ControlPolicy, profile: string): Refusal | undefined {
  const worker = workers?.find(({ workflow }) => workflow === profile);
  if (!enabled)
    return { reason: "worker_disabled", summary: `The package ${PACKAGE} is disabled in ${settingsPath}.` };
  if (worker?.enabled === false)
    return { reason: "worker_disabled", summary: `${profile} is disabled in ${settingsPath}.` };
  if (workers && !worker && builtInProfiles.includes(profile)) {
    return {
      reason: "worker_undeclared",
      summary: `${profile} is not declared under "${workersKey}" in ${settingsPath}.`,
    };
  }
  return undefined;
}

/** The lesser of the mode that resolves for the target and the worker's ceiling. */
export function allowedMode(policy: ControlPolicy, target: string, profile: string): Mode {
  const resolved = policy.targets.find(([name]) => sameName(name, target))?.[1] ?? policy.mode;
  const ceiling = policy.workers?.find(({ workflow }) => workflow === profile)?.["max-mode"];
  return ceiling === "review" ? ceiling : resolved;
}

export const exceeds = (wanted: Mode, allowed: Mode): boolean => wanted === "live" && allowed === "review";

export function inScope({ owners, repositories }: Scope, name: string): boolean {
  const [owner = ""] = name.split("/");
  const among = (allowed: string[] | undefined, wanted: string): boolean =>
    allowed?.some((other) => sameName(other, wanted)) ?? true;
  return among(owners, owner) && among(repositories, name);
}
