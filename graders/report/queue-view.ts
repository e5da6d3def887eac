import { describeError } from "../../plans/errors.ts";
import { codeCell, plural, shorten } from "../../prompts/markdown.ts";
import type { Host } from "../../factory/hosts/host.ts";
import { shortId } from "../../factory/queue/ids.ts";
import type { Ledger, LedgerOptions } from "../../factory/queue/ledger.ts";
import type { QueueCommit } from "../../factory/queue/records.ts";
import type { Claim, Work } from "../../factory/queue/snapshot.ts";
import { isFinished, type QueueState } from "../../factory/queue/state.ts";

const MAX_ROWS = 32;
const MAX_BYTES = 32 * 1024;
const MAX_VIEWS = 8;

const credential =
  /gh[pousr]_\w{8}|github_pat_|npm_\w{20}|xox[a-z]-|\bsk-[\w-]{16}|A[KS]IA[A-Z0-9]{16}|AIza[\w-]{20}|eyJ[\w-]{8,}\.|-----BEGIN|:\/\/[^/\s]*@|\bbearer\s|(token|secret|password)\s*[=:]/i;

/** Filtered before it is shortened, so that not even the start of a secret shows. */
const name = (text: string): string =>
  credential.test(text) ? "(hidden)" : codeCell(shorten(shortId(text), 48));

/** The queue as Markdown, without payloads or receipts. What `commit` touched comes first. */
export function queueView(state: QueueState | undefined, commit?: QueueCommit): string {
  if (!state) return "### Work queue\n\nThe queue does not exist yet. The first submission creates it.\n";
  const operations = commit?.operations ?? [];
  const touched = new Set(
    operations.map((op) => ("work_id" in op ? op.work_id : "dispatch_id" in op && op.dispatch_id)),
  );
  const isTouched = (work: Work): boolean =>
    touched.has(work.work_id) || work.claims.some((claim) => touched.has(claim.dispatch_id));
  const all = [...state.works.values()];
  const unfinished = all.filter((work) => !isFinished(work));
  const works = [...new Set([...all.filter(isTouched), ...unfinished, ...all.toReversed()])];
  const claims = works.flatMap((work) => work.claims.map((claim) => ({ work, claim })).reverse());

  const kinds = [...new Set(operations.map((operation) => operation.kind))].join(", ");
  const paused = Object.values(state.paused).some((reason) => reason !== undefined) ? " It is paused." : "";
  const render = (rows: number): string =>
    [
      `### Work queue${kinds && `: ${kinds}`}`,
      `${plural(unfinished.length, "Work")} unfinished, ${plural(state.dispatches.size, "run")} reserved.${paused}`,
      table(
        "Work",
        ["Work", "Graph", "Node", "Worker", "Priority", "Key", "After", "State"],
        works.slice(0, rows).map(workRow),
        works.length,
      ),
      table(
        "Claim",
        ["Claim", "Work", "Handle", "Ownership", "Delivery", "Run", "Reservation"],
        claims.slice(0, rows).map(({ work, claim }) => claimRow(state, work, claim)),
        claims.length,
      ),
    ].join("\n\n") + "\n";

  let rows = MAX_ROWS;
  while (Buffer.byteLength(render(rows)) > MAX_BYTES) rows--;
  return render(rows);
}

function workRow({ status, depends_on, ...work }: Work): string[] {
  const edges = depends_on
    .slice(0, 3)
    .map((edge) => name(edge.kind === "work" ? edge.work_id : `${edge.kind} ${edge.number}`));
  return [
    ...[work.work_id, work.graph_id, work.node_key, work.worker_profile].map(name),
    String(work.priority),
    work.fairness_key && name(work.fairness_key),
    `${edges.join(" ")}${depends_on.length > 3 ? ` and ${depends_on.length - 3} more` : ""}`,
    "reason" in status ? `${status.state} ${name(status.reason)}` : status.state,
  ];
}

function claimRow(state: QueueState, work: Work, claim: Claim): string[] {
  const barriers: Record<string, string> = {
    completed: "pending",
    verified: "verified",
    delivery_failed: "failed",
  };
  const delivery = claim.cancelled === undefined ? barriers[work.status.state] : undefined;
  return [
    ...[claim.claim_id, work.work_id, claim.handle].map(name),
    claim.cancelled === undefined ? (delivery ? "completed" : "open") : `cancelled ${name(claim.cancelled)}`,
    delivery ?? "",
    claim.run_id === undefined ? "" : name(claim.run_id),
    state.dispatches.get(claim.dispatch_id)?.launch.state ?? "released",
  ];
}

function table(noun: string, header: string[], rows: string[][], total: number): string {
  const lines = [header, header.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`);
  const count = `${rows.length < total ? `${rows.length} of ` : ""}${plural(total, noun)}`;
  return `<details><summary>${count}</summary>\n\n${lines.join("\n")}\n\n</details>`;
}

/** One step's views. A summary that cannot be written is a warning, and changes nothing in the queue. */
export function queueSummaries(
  host: Pick<Host, "summarize">,
  warn: (message: string) => void,
): { onCommit: NonNullable<LedgerOptions["onCommit"]>; conclude(ledger: Ledger): Promise<void> } {
  let updates = 0;
  async function append(markdown: () => string | Promise<string>): Promise<void> {
    try {
      await host.summarize?.(await markdown());
    } catch (error) {
      warn(`The queue view was not written: ${describeError(error)}`);
    }
  }
  return {
    async onCommit(state, commit) {
      updates++;
      if (updates <= MAX_VIEWS) await append(() => queueView(state, commit));
      else if (updates === MAX_VIEWS + 1)
        await append(() => "Later updates of the queue in this step are left out.\n");
    },
    conclude: (ledger) => append(async () => queueView((await ledger.read()).state)),
  };
}
