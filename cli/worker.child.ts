import writeFileAtomic from "write-file-atomic";
import { headCommit } from "../checkout/repository.ts";
import { readSettings } from "../checkout/settings.ts";
import { briefWorker } from "../factory/control/briefing.ts";
import { activate } from "../factory/dispatch/activate.ts";
import { webUrlAt } from "../factory/hosts/local/identity.ts";
import { receiveOrder } from "../factory/hosts/local/worker-process.ts";
import { utcDate } from "../plans/date.ts";
import type { StagedRun } from "../plans/staged.ts";
import { failClaims, workClaims } from "../workers/claim-loop.ts";
import { missionFor } from "../factory/engine.ts";
import { openFactory } from "./open-factory.ts";

// A worker on the local host. It only reads the ledger; its dispatcher settles what it stages.

const order = await receiveOrder();
const { run, repository: home } = order;
const factory = await openFactory(home, { run, clones: process.env.ESLINT_FACTORY_CLONES });
const { assignment, state } = await activate(factory.host, factory.ledger, order.assignment);

async function work(): Promise<StagedRun> {
  const briefing = await briefWorker(factory, assignment, state);
  const source = await factory.fleet.sourceOf(briefing.repository);
  const commit = source === home ? order.commit : await headCommit(source);
  // How to lint is the target's to say. Which agent runs is not.
  const settings =
    source === home
      ? factory.settings
      : { ...(await readSettings(source.root)), engine: factory.settings.engine };
  const progress = (message: string): unknown =>
    process.send?.(source === home ? message : `${briefing.repository.repository}: ${message}`, () => {});
  return workClaims(
    missionFor(briefing.declaration),
    { ...briefing, webUrl: await webUrlAt(source, commit) },
    { source, commit, settings, progress, today: utcDate(run.createdAt) },
  );
}

await writeFileAtomic(
  order.stagedFile,
  JSON.stringify(await work().catch((error) => failClaims(assignment, error))),
);
// Whatever a mission left pending must not keep the day waiting.
process.exit();
