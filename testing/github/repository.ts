import { spawnSync } from "node:child_process";
import { mkdtempSync } from "node:fs";
import os from "node:os";
import path from "node:path";
import { zipSync } from "fflate";
import type { Clock } from "../../factory/hosts/host.ts";
import { ACTIONS_LOGIN } from "../../factory/hosts/github/names.ts";
import type { ItemKind } from "../../plans/items.ts";
import { openTestRepository } from "../repository.ts";
import type { Push } from "./pushes.ts";

/** An issue, pull request or discussion. Tests may change one directly, and then call `touch`. */
export interface SimulatedPost {
  number: number;
  kind: ItemKind;
  author: string;
  title: string;
  body: string;
  labels: string[];
  assignees: string[];
  comments: { author: string; body: string }[];
  /** The body's history, oldest first. A deleted revision has no body. */
  revisions?: { editor: string; body: string | null; at: number }[];
  createdAt: number;
  updatedAt: number;
  /** `reason` is an issue's state_reason, a discussion's stateReason, or `merged` or `closed`. */
  closed?: { at: number; by: string; reason: string };
  head?: string;
  draft?: boolean;
  category?: string;
}

export interface SimulatedRun {
  id: number;
  repository: SimulatedRepository;
  /** Such as `eslint-miner.lock.yml`. */
  workflow: string;
  /** A branch's name. */
  ref: string;
  sha: string;
  event: string;
  actor: string;
  attempt: number;
  title: string;
  inputs: Record<string, string>;
  createdAt: number;
  ended?: { conclusion: string; at: number };
}

export type RepositoryFlags = Partial<
  Pick<
    SimulatedRepository,
    | "visibility"
    | "archived"
    | "fork"
    | "hasIssues"
    | "hasPullRequests"
    | "hasDiscussions"
    | "actionsEnabled"
    | "actionsMayOpenPullRequests"
    | "copilot"
    | "categories"
  >
>;

const MAINTAINER = "maintainer";
let lastId = 1000;

/** One repository's state. Its methods are what people and runners do, so they are not recorded as requests. */
export class SimulatedRepository {
  readonly id = ++lastId;
  readonly owner: string;
  readonly name: string;
  readonly defaultBranch = "main";
  visibility: "public" | "internal" | "private" = "private";
  archived = false;
  fork = false;
  hasIssues = true;
  hasPullRequests = true;
  hasDiscussions = false;
  actionsEnabled = true;
  actionsMayOpenPullRequests = true;
  /** Copilot's coding agent can be assigned. */
  copilot = false;
  categories = ["Announcements", "General", "Ideas"];
  readonly posts: SimulatedPost[] = [];
  /** Those that were accepted. */
  readonly pushes: Push[] = [];
  /** The commits that GitHub signed. */
  readonly signed = new Set<string>();
  readonly runs: SimulatedRun[] = [];
  readonly artifacts: { id: number; runId: number; name: string; zip: Uint8Array; expired: boolean }[] = [];
  /** By file name, such as `disabled_inactivity`. The others are active. */
  readonly workflowStates = new Map<string, string>();
  /** The names of its Actions secrets. */
  readonly secrets = new Set<string>();
  /** Each collaborator's role. */
  readonly roles = new Map<string, "admin" | "maintain" | "write" | "triage" | "read">([
    [MAINTAINER, "admin"],
  ]);
  /** The types of the ruleset rules that apply to a branch. */
  branchRules: (branch: string) => string[] = () => [];
  #gitDir: string | undefined;
  #lastNumber = 0;

  constructor(
    readonly fullName: string,
    readonly url: string,
    private readonly clock: Clock,
  ) {
    [this.owner = "", this.name = ""] = fullName.split("/");
  }

  /** Its real bare repository, made on first use, so that a thousand repositories cost nothing. */
  get gitDir(): string {
    if (!this.#gitDir) {
      this.#gitDir = mkdtempSync(path.join(os.tmpdir(), "github-"));
      this.git("init", "--quiet", "--bare", "--template=", `--initial-branch=${this.defaultBranch}`);
    }
    return this.#gitDir;
  }

  git(...args: string[]): string {
    return openTestRepository(this.gitDir).git(...args);
  }

  /** Makes the HEAD of a local repository the tip of a branch. */
  pushFrom(root: string, branch: string = this.defaultBranch): void {
    this.git("fetch", "--quiet", "--no-auto-gc", root, `+HEAD:refs/heads/${branch}`);
  }

  /** The commit of a branch or tag. */
  tip(name: string): string | undefined {
    return (
      this.git(
        "for-each-ref",
        "--count=1",
        "--format=%(objectname)",
        `refs/heads/${name}`,
        `refs/tags/${name}`,
      ) || undefined
    );
  }

  branches(): string[] {
    return this.git("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads").split("\n").filter(Boolean);
  }

  addPost(post: Partial<SimulatedPost>): SimulatedPost {
    const { createdAt = this.clock.now() } = post;
    const blank = {
      author: MAINTAINER,
      title: "Untitled",
      body: "",
      labels: [],
      assignees: [],
      comments: [],
    };
    const added = {
      ...blank,
      kind: "issue" as const,
      number: ++this.#lastNumber,
      createdAt,
      updatedAt: createdAt,
      ...post,
    };
    this.posts.push(added);
    return added;
  }

  post(number: number): SimulatedPost {
    const post = this.posts.find((other) => other.number === number);
    if (!post) throw new Error(`${this.fullName} has no #${number}.`);
    return post;
  }

  touch(number: number, change: Partial<SimulatedPost> = {}): SimulatedPost {
    return Object.assign(this.post(number), change, { updatedAt: this.clock.now() });
  }

  /** As on GitHub, the first edit also puts the original text in the history. */
  editBody(number: number, body: string, editor = MAINTAINER): void {
    const post = this.post(number);
    if (body === post.body) return;
    const { revisions = [{ editor: post.author, body: post.body, at: post.createdAt }] } = post;
    this.touch(number, { body, revisions: [...revisions, { editor, body, at: this.clock.now() }] });
  }

  /** Ticks or clears the box that has this label. */
  tick(number: number, label: string, editor = MAINTAINER): void {
    const { body } = this.post(number);
    const [off, on] = [`- [ ] ${label}\n`, `- [x] ${label}\n`];
    if (!body.includes(off) && !body.includes(on)) throw new Error(`#${number} has no box "${label}".`);
    this.editBody(number, body.includes(off) ? body.replace(off, on) : body.replace(on, off), editor);
  }

  /** By default a person says no. */
  close(number: number, reason?: string, by = MAINTAINER): void {
    reason ??= { issue: "not_planned", pull_request: "closed", discussion: "OUTDATED" }[
      this.post(number).kind
    ];
    this.touch(number, { closed: { at: this.clock.now(), by, reason } });
  }

  reopen(number: number): void {
    this.touch(number, { closed: undefined });
  }

  mergeability(number: number): { mergeable: boolean; commits: number } {
    const sides = [this.defaultBranch, this.post(number).head].map((name) => `refs/heads/${name}`);
    const { status } = spawnSync("git", ["merge-tree", "--write-tree", ...sides], { cwd: this.gitDir });
    return { mergeable: status === 0, commits: Number(this.git("rev-list", "--count", sides.join(".."))) };
  }

  /** Merges a pull request into the default branch, and gives the new commit. */
  merge(number: number): string {
    const [base, head] = [`refs/heads/${this.defaultBranch}`, `refs/heads/${this.post(number).head}`];
    const commit = this.git(
      "commit-tree",
      "-m",
      `Merge #${number}`,
      "-p",
      base,
      "-p",
      head,
      this.git("merge-tree", "--write-tree", base, head),
    );
    this.git("update-ref", base, commit);
    this.close(number, "merged");
    return commit;
  }

  /** Records a run. Nothing is executed. By default it is a scheduled one, on the default branch. */
  startRun(workflow: string, facts: Partial<SimulatedRun> = {}): SimulatedRun {
    const { ref = this.defaultBranch, sha = this.tip(ref) ?? "" } = facts;
    const usual = {
      event: "schedule",
      actor: ACTIONS_LOGIN,
      attempt: 1,
      title: workflow,
      inputs: {},
      createdAt: this.clock.now(),
    };
    const run = { ...usual, id: ++lastId, repository: this, workflow, ref, sha, ...facts };
    this.runs.push(run);
    return run;
  }

  finishRun(run: SimulatedRun, conclusion = "success"): void {
    run.ended = { conclusion, at: this.clock.now() };
  }

  rerun(run: SimulatedRun): void {
    run.attempt++;
    run.ended = undefined;
  }

  uploadArtifact(run: SimulatedRun, name: string, files: Record<string, string | Uint8Array>): void {
    const zip = zipSync(
      Object.fromEntries(Object.entries(files).map(([file, content]) => [file, Buffer.from(content)])),
    );
    this.artifacts.push({ id: ++lastId, runId: run.id, name, zip, expired: false });
  }
}
