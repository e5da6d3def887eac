import writeFileAtomic from "write-file-atomic";
import { readSettings } from "../checkout/settings.ts";
import { activate } from "../factory/dispatch/activate.ts";
import { defaultBranchOf } from "../factory/hosts/local/default-branch.ts";
import { openLocalFactory } from "../factory/hosts/local/factory.ts";
import { receiveOrder } from "../factory/hosts/local/worker-process.ts";
import { webUrlAt } from "../factory/hosts/origin.ts";
import { prepareWorker, runWorker } from "../factory/worker-run.ts";
import type { StagedRun } from "../plans/staged.ts";
import { failClaims } from "../workers/claim-loop.ts";
import { declaredIn } from "./open-factory.ts";

// A worker on the local host. It only reads the ledger; its dispatcher settles what it stages.

const order = await receiveOrder();
const { run, repository: home } = order;
const clones = process.env.ESLINT_FACTORY_CLONES;
const factory = await openLocalFactory(home, declaredIn(home.root), { run, clones });
const { sourceOf } = factory.fleet;
const granted = await activate(factory.host, factory.ledger, order.assignment);

async function work(): Promise<StagedRun> {
  const activation = await prepareWorker(factory, granted, async (clone) =>
    readSettings((await sourceOf(clone)).root),
  );
  const { briefing } = activation;
  const source = await sourceOf(briefing.repository);
  const commit = source === home ? order.commit : (await defaultBranchOf(source)).commit;
  briefing.webUrl = await webUrlAt(source, commit);
  const progress = (message: string): unknown =>
    process.send?.(source === home ? message : `${briefing.repository.repository}: ${message}`, () => {});
  return runWorker(activation, { source, commit, progress });
}

await writeFileAtomic(
  order.stagedFile,
  JSON.stringify(await work().catch((error) => failClaims(granted.assignment, error))),
);
// Whatever a mission left pending must not keep the day waiting.
process.exit();
