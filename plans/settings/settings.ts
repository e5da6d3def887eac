import { Type, type Static } from "@sinclair/typebox";
import { closed } from "../schema.ts";
import { ActionsSettings } from "./actions.ts";
import { ControlPlane, TargetAuthority } from "./control.ts";
import { EngineSettings } from "./engine.ts";
import { LedgerSettings } from "./ledger.ts";
import { MinerSettings } from "./miner.ts";
import { MonsterSettings } from "./monster.ts";
import { RefinerSettings } from "./refiner.ts";
import { ScanSettings } from "./scan.ts";

/** Every key is optional. Each section's file holds its defaults. */
export const Settings = closed({
  $schema: Type.Optional(Type.String()),
  version: Type.Optional(Type.Literal(1)),
  "default-branch": Type.Optional(
    Type.String({
      minLength: 1,
      description:
        "The branch that local items follow. A run on another is a preview. Default: that of `origin`, else the branch of the first run, the only one, `main` or `master`.",
    }),
  ),
  scan: Type.Optional(ScanSettings),
  miner: Type.Optional(MinerSettings),
  refiner: Type.Optional(RefinerSettings),
  monster: Type.Optional(MonsterSettings),
  engine: Type.Optional(EngineSettings),
  actions: Type.Optional(ActionsSettings),
  ledger: Type.Optional(LedgerSettings),
  "control-plane": Type.Optional(ControlPlane),
  "target-authority": Type.Optional(TargetAuthority),
});
export type Settings = Static<typeof Settings>;
