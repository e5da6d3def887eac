// What the compiled workflows and the commands that they run must agree on.

/** Checkouts, in the runner's workspace. */
export const checkouts = {
  /** The `.github` folder at the run's own revision: settings, sources and the build. */
  control: "control",
  /** The code to work on. Only the `work` job has it. */
  target: "target",
};

/** Folders under RUNNER_TEMP, which a runner empties between jobs. */
export type RunnerFolder = "build" | "bin" | "activation" | "staged" | "review-bundles" | "cache" | "grades";
export const runnerFolder = (temp: string, folder: RunnerFolder): string =>
  `${temp}/eslint-factory/${folder}`;

/** In the activation folder, when the code to work on is another repository's. It must hold a HEAD. */
export const TARGET_BUNDLE = "target.bundle";

export const gradesArtifact = (attempt: number | string): string => `eslint-factory-graders-${attempt}`;

/** What the `activate` job tells the `work` job. */
export interface ActivationOutputs {
  target: "checkout" | "bundle";
  /** Of the target, so that no two repositories share a cache. */
  "repository-id": string;
}

export const ASSIGNMENT_VARIABLE = "ESLINT_FACTORY_ASSIGNMENT";
/** The Policy as JSON, with an empty revision in each route: a commit cannot hold its own hash. */
export const POLICY_VARIABLE = "ESLINT_FACTORY_POLICY";

/** `DispatcherInputs` as JSON. */
export const REQUEST_VARIABLE = "ESLINT_FACTORY_REQUEST";

/** What a person may ask of one dispatcher run. Each is absent or empty unless they do. */
export type DispatcherInputs = Partial<
  Record<"safe_output_mode" | "max_repos" | "target_repo" | "safe_output_repo", string>
>;
