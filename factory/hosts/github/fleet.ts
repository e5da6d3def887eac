import path from "node:path";
import { settingsFrom, settingsPath } from "../../../checkout/settings.ts";
import { FactoryError } from "../../../plans/errors.ts";
import { sameName, sameRepository, type RepositoryIdentity } from "../../../plans/repository.ts";
import type { Settings } from "../../../plans/settings/settings.ts";
import { placeOf } from "../../queue/created-items.ts";
import type { Ledger } from "../../queue/ledger.ts";
import type { Destination, Fleet, Route } from "../fleet.ts";
import type { Clock } from "../host.ts";
import type { Tracker } from "../tracker.ts";
import { appFrom, type Access } from "./app-access.ts";
import { APP_ID, APP_KEY } from "./names.ts";
import { gitIn, newClone } from "./clone.ts";
import { discoverRepositories, exposure } from "./discovery.ts";
import { absentOn } from "./errors.ts";
import type { GitHubHost } from "./host.ts";
import { workflowNameOf } from "./names.ts";
import { ownPlaces, provenanceIn } from "./provenance.ts";
import { readRepository, type GitHubRepository } from "./repository.ts";
import { liveTracker, reviewTracker } from "./review.ts";
import { githubTracker } from "./tracker.ts";

/** Long enough for one delivery to read the policy once, and short enough that turning a worker off takes effect at once. */
const POLICY_FRESH_MS = 15_000;
/** An App's token lasts an hour. */
const ACCESS_FRESH_MS = 30 * 60_000;

export interface GitHubFleet extends Fleet {
  /** Packs a target's default branch, so that the job that runs its code needs no token. */
  bundleTarget(target: RepositoryIdentity, file: string): Promise<void>;
}

interface Reached extends Access {
  repository: GitHubRepository;
}

/** `bundleFolder` is where review bundles are left for the workflow to upload. */
export function githubFleet(
  { host, ledger }: { host: GitHubHost; ledger: Ledger },
  env: NodeJS.ProcessEnv = process.env,
  bundleFolder = "review-bundles",
): GitHubFleet {
  const app = appFrom(env, host.client);
  const home: Reached = { client: host.client, login: host.login, repository: host.github };
  const isHome = (name: string): boolean => sameName(name, host.repository.repository);
  const policy = recently(host.clock, POLICY_FRESH_MS);
  const access = recently(host.clock, ACCESS_FRESH_MS);

  /** Without an App, the run's own token can still read what is public. */
  const tryReach = (name: string, level: "read" | "write"): Promise<Reached | undefined> =>
    access(`${level} ${name}`, async () => {
      if (isHome(name)) return home;
      const granted = app ? await app.forRepository(name, level) : level === "read" ? home : undefined;
      const repository = granted && (await readRepository(granted.client, name).catch(absentOn(404)));
      return repository && { ...granted, repository };
    });
  const unreachable = (name: string): string => `${name} cannot be reached.`;
  const remedy = `Install the GitHub App there, and set the secrets ${APP_ID} and ${APP_KEY}.`;

  async function reach(name: string, level: "read" | "write"): Promise<Reached> {
    const reached = await tryReach(name, level);
    if (reached) return reached;
    throw new FactoryError("unreachable", unreachable(name), remedy);
  }

  async function routeProblem({ target, mode, outputRepository }: Route): Promise<string | undefined> {
    const source = await tryReach(target.repository, "read");
    if (!source) return `${unreachable(target.repository)} ${remedy}`;
    if (!sameRepository(source.repository.identity, target))
      return `${target.repository} is no longer the repository that was admitted.`;
    const exposed = exposure(host, source.repository.visibility);
    if (exposed) return `${target.repository} cannot be served: ${exposed}.`;

    const output = await tryReach(outputRepository, "write");
    if (!output) return `${unreachable(outputRepository)} ${remedy}`;
    const isSafe = mode === "live" || output === home || output.repository.visibility === "private";
    return isSafe ? undefined : `The review repository ${outputRepository} must be private.`;
  }

  async function trackerOf(
    name: string,
    level: "read" | "write",
    target: RepositoryIdentity,
  ): Promise<Tracker> {
    const { client, repository, login } = await reach(name, level);
    const id = target.repository_id;
    const isTarget = sameName(name, target.repository);
    if (isTarget && isHome(name)) return host.tracker;
    const places = isHome(target.repository) ? ownPlaces(id) : [placeOf(id, isTarget ? "live" : "review")];
    const provenance = provenanceIn(ledger, places);
    return githubTracker(client, repository, login, {
      provenance,
      ...(!isTarget && { scope: id, unlink: true }),
    });
  }

  async function openDestination({ target, mode, outputRepository }: Route): Promise<Destination> {
    const { repository } = await reach(target.repository, "read");
    const { webUrl } = repository;
    const opener = async (): Promise<Access | undefined> =>
      access("opener", async () => app?.forRepository(outputRepository, "write"));
    const usesApp = app && mode === "live" && isHome(outputRepository);
    const tracker = usesApp
      ? host.trackerTrusting(ledger, opener)
      : await trackerOf(outputRepository, "write", target);
    if (mode === "review") {
      const source = await trackerOf(target.repository, "read", target);
      return {
        webUrl,
        tracker: reviewTracker({
          tracker,
          source,
          target: repository,
          run: host.run,
          bundleFolder: path.resolve(bundleFolder),
        }),
      };
    }
    const { packages } = (await settingsOf(host.repository))["control-plane"] ?? {};
    const reviewedIn = packages?.["eslint-factory"]?.["review-repository"] ?? host.repository.repository;
    return {
      webUrl,
      tracker: liveTracker(
        tracker,
        sameName(reviewedIn, target.repository) ? undefined : await trackerOf(reviewedIn, "write", target),
      ),
    };
  }

  const settingsOf: Fleet["settingsOf"] = ({ repository }) =>
    policy(`settings ${repository}`, async () => settingsOnGitHub(await reach(repository, "read")));

  return {
    settingsOf,
    routeProblem,
    defaultOwners: [host.github.at.owner],
    discover: (scope, limit) => discoverRepositories(host, app, scope, limit),
    destination: (route) =>
      access(`${route.mode} ${route.target.repository_id} ${route.outputRepository}`, () =>
        openDestination(route),
      ),

    async workflowProblem(profile) {
      const { paginate, rest } = host.client.octokit;
      const workflows = await policy("workflows", () =>
        paginate(rest.actions.listRepoWorkflows, { ...host.github.at, per_page: 100 }),
      );
      const state =
        workflows.find((workflow) => workflowNameOf(workflow.path) === profile)?.state ?? "deleted";
      return state === "active" ? undefined : state === "deleted" ? "missing" : "disabled";
    },

    async bundleTarget(target, file) {
      const { client, repository } = await reach(target.repository, "read");
      const clone = newClone(client, repository);
      const ref = `refs/heads/${repository.defaultBranch}`;
      await gitIn(clone, ["fetch", "--quiet", "--no-tags", "--", clone.remote.url, `${ref}:${ref}`]);
      await gitIn(clone, ["symbolic-ref", "HEAD", ref]);
      await gitIn(clone, ["bundle", "create", "--quiet", path.resolve(file), "HEAD", ref]);
    },
  };
}

/** As they are on the default branch now. */
export async function settingsOnGitHub({ client, repository }: Omit<Reached, "login">): Promise<Settings> {
  const file = await client.octokit.rest.repos
    .getContent({ ...repository.at, path: settingsPath })
    .catch(absentOn(404));
  const content = file && "content" in file.data ? file.data.content : "";
  return settingsFrom(
    new TextDecoder().decode(Buffer.from(content, "base64")),
    repository.identity.repository,
  );
}

/** Remembers answers, but not failures, for a while. */
function recently(
  clock: Clock,
  freshMs: number,
): <Answer>(question: string, ask: () => Promise<Answer>) => Promise<Answer> {
  const answers = new Map<string, { answer: unknown; at: number }>();
  return async <Answer>(question: string, ask: () => Promise<Answer>) => {
    const known = answers.get(question);
    if (known && clock.now() - known.at < freshMs) return known.answer as Answer;
    const answer = await ask();
    answers.set(question, { answer, at: clock.now() });
    return answer;
  };
}
