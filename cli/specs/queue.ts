import type { CommandSpec } from "../command.ts";

const repo: [string, string] = ["--repo <owner/name>", "use the ledger on GitHub instead of the local one"];

export const queueCommands: CommandSpec[] = [
  {
    usage: "queue stats",
    summary: "count the queue's Works by state, and its reservations by pool",
    options: [repo],
    examples: ["queue stats --json"],
    load: () => import("../commands/queue-stats.ts"),
  },
  {
    usage: "queue state",
    summary: "list the unfinished Works, then the latest finished ones",
    options: [
      ["--limit <n>", "list at most this many (default: 32)"],
      ["--pool <name>", "list only this pool"],
      repo,
    ],
    examples: ["queue state", "queue state --json --limit 100"],
    load: () => import("../commands/queue-state.ts"),
  },
  {
    usage: "queue explain [work]",
    summary: "say why a Work is not running and what would unblock it; by default, every unfinished one",
    options: [["--pool <name>", "explain only this pool"], repo],
    examples: ["queue explain", "queue explain eslint-miner", "queue explain c26bb3b00398"],
    load: () => import("../commands/queue-explain.ts"),
  },
  {
    usage: "queue log",
    summary: "print every line that the ledger ever held, oldest first",
    options: [repo],
    examples: ["queue log | tail -n 3"],
    load: () => import("../commands/queue-log.ts"),
  },
  {
    usage: "queue verify",
    summary: "replay the whole history and check every rule; exit 2 names the first bad line",
    options: [repo],
    examples: ["queue verify"],
    load: () => import("../commands/queue-verify.ts"),
  },
  {
    usage: "queue cancel <work>",
    summary: "end a Work that has not completed; nothing of it is delivered",
    options: [["--reason <text>", "why, for the ledger"], repo],
    examples: ["queue cancel c26bb3b00398"],
    load: () => import("../commands/queue-cancel.ts"),
  },
  {
    usage: "queue pause",
    summary: "admit and start nothing more; runs under way finish",
    options: [
      ["--only <what>", "pause only admission, or only grants"],
      ["--reason <text>", "why, for the ledger"],
      repo,
    ],
    examples: ['queue pause --reason "release freeze"'],
    load: () => import("../commands/queue-pause.ts"),
  },
  {
    usage: "queue resume",
    summary: "undo queue pause",
    options: [repo],
    examples: ["queue resume"],
    load: () => import("../commands/queue-resume.ts"),
  },
  {
    usage: "audit <run>",
    summary: "show what the ledger proves about a dispatcher's or worker's run",
    options: [repo],
    examples: ["audit 1798900000000123", "audit 9876543210 --repo acme/widgets --json"],
    load: () => import("../commands/audit.ts"),
  },
];
