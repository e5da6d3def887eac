import writeFileAtomic from "write-file-atomic";
import { briefWorker } from "../factory/briefing.ts";
import { activate } from "../factory/dispatch/activate.ts";
import { webUrlAt } from "../factory/hosts/local/identity.ts";
import { receiveOrder } from "../factory/hosts/local/worker-process.ts";
import { utcDate } from "../plans/date.ts";
import { workClaims } from "../workers/claim-loop.ts";
import { missionFor } from "./engine.ts";
import { openFactory } from "./open-factory.ts";

// A worker on the local host. It only reads the ledger; its dispatcher settles what it stages.

const { run, repository, commit, stagedFile, assignment: supplied } = await receiveOrder();
const { host, ledger, settings, declarationOf } = await openFactory(repository, { run });
const { assignment } = await activate(host, ledger, supplied);

const declaration = await declarationOf(assignment.worker_profile);
const [briefing, webUrl] = await Promise.all([
  briefWorker(host, assignment, declaration),
  webUrlAt(repository, commit),
]);
const staged = await workClaims(
  missionFor(declaration),
  { ...briefing, webUrl },
  {
    source: repository,
    commit,
    settings,
    today: utcDate(run.createdAt),
    progress: (message) => process.send?.(message, () => {}),
  },
);
await writeFileAtomic(stagedFile, JSON.stringify(staged));
// Whatever a mission left pending must not keep the day waiting.
process.exit();
