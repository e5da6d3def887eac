import { Type, type Static } from "@sinclair/typebox";
import { Slot } from "../../../checkout/scan/cache/store.ts";
import { ruleOf, type Diagnostic } from "../../../checkout/scan/result.ts";
import { dayNumber } from "../../../plans/date.ts";
import { groupBy } from "../../../plans/group-by.ts";
import { limits, type IntentOf } from "../../../plans/intents.ts";
import type { Item } from "../../../plans/items.ts";
import { matches } from "../../../plans/schema.ts";
import { inlineCode, shorten } from "../../../prompts/markdown.ts";
import { render } from "../../../prompts/render.ts";
import type { MissionContext } from "../../mission.ts";
import { isRefused, type Backlog } from "../backlog.ts";
import { capsOf } from "../caps.ts";
import { abbreviate, isCommented, isInFile, isSuppressed, stoppedEarly, type Debt } from "../debt.ts";
import { digestOf, prunedByOpenItems } from "../record.ts";
import { ruleMatcher } from "../rule-matcher.ts";
import { branchWords } from "../wording.ts";
import { LOCK_IN } from "./lock-in.ts";
import { recognise, type RootProposal } from "./recognise.ts";
import { verifyProposal, type Verified } from "./verify.ts";

/** The `data` of a pull request that changes the config. It follows no finding, so none ever counts as fixed by it. */
const ConfigRecord = Type.Object({
  version: Type.Literal(1),
  topic: Type.String(),
  directory: Type.String(),
  /** A digest of the change. */
  change: Type.String(),
  rules: Type.Array(Type.String()),
  date: Type.String(),
  pruned: Type.Array(Type.String()),
  /** Closed as obsolete once. A person who reopens it is not overruled. */
  withdrawn: Type.Optional(Type.Boolean()),
  /** It had conflicts then, so it is offered again. */
  conflicted: Type.Optional(Type.Boolean()),
});
type Filed = { item: Item; record: Static<typeof ConfigRecord> };

const SCANS_A_DAY = 3;
/** How long a proposal that a scan did not bear out is left alone. */
const RETRY_DAYS = 30;
const LISTED_RULES = 12;

const filedIn = (items: readonly Item[]): Filed[] =>
  items.flatMap((item) => (matches(ConfigRecord, item.data) ? { item, record: item.data } : []));
const isAbout = ({ record }: Filed, { topic, directory }: RootProposal): boolean =>
  record.topic === topic && record.directory === directory;
const isReplaced = ({ item, record }: Filed): boolean =>
  Boolean(record.withdrawn ? record.conflicted && item.state === "withdrawn" : item.hasConflicts);
const changeOf = ({ directory, change }: RootProposal): string => digestOf([directory, change]);

/** The changes of config that the debt calls for, and what people have said to earlier ones. */
export class ConfigProposals {
  #all: RootProposal[] = [];
  readonly #filed: Filed[];

  private constructor(
    private readonly context: MissionContext,
    private readonly debt: Debt,
    private readonly slot: Slot<Record<string, string>>,
    /** The date on which each change failed its scan. */
    private readonly failed: Record<string, string>,
  ) {
    this.#filed = filedIn(context.items);
  }

  /** `fixedRules` are those of which a finding was seen to be fixed. */
  static async find(
    context: MissionContext,
    debt: Debt,
    { covered }: Backlog,
    fixedRules: readonly string[],
  ): Promise<ConfigProposals> {
    const slot = new Slot<Record<string, string>>(context.source, [
      "failed config proposals",
      context.settings,
    ]);
    const failed = Object.entries((await slot.read()) ?? {}).filter(
      ([, date]) => dayNumber(context.date) - dayNumber(date) < RETRY_DAYS,
    );
    const proposals = new ConfigProposals(context, debt, slot, Object.fromEntries(failed));
    if (stoppedEarly(debt.scan) || capsOf(context).openFixes === 0) return proposals;

    const isSkipped = ruleMatcher(context.settings.monster?.["skip-rules"]);
    const skipped = new Set(
      [...debt.groups.values()].map(({ rule }) => rule).filter((rule) => isSkipped(rule)),
    );
    const findings = debt.findings.filter(
      (one) => !isCommented(one) && !covered.pull_request.has(one) && !skipped.has(ruleOf(one)),
    );
    const lockIns = proposals.#filed.filter(({ record }) => record.topic === LOCK_IN);
    const replaced = lockIns.filter(isReplaced).flatMap(({ record }) => record.rules);
    const offered = lockIns.filter((one) => !isReplaced(one)).flatMap(({ record }) => record.rules);
    const isPaidOff = (rule: string): boolean =>
      !offered.includes(rule) && !isSkipped(rule) && !proposals.#hasFindings(rule);
    // A file that ESLint could not judge may hold the last warnings.
    const paidOff =
      debt.scan.verdict === "failed"
        ? []
        : [...new Set([...fixedRules, ...replaced])].filter(isPaidOff).sort();
    proposals.#all = await recognise(context, debt, { findings, paidOff }, (one) =>
      proposals.#holdsBack(one),
    );
    return proposals;
  }

  /** The findings that get no issue and no fix, since the config should end them. */
  awaiting(): Set<Diagnostic> {
    return new Set(this.#all.filter((one) => this.#holdsBack(one)).flatMap(({ findings }) => findings));
  }

  /** Closes the open proposals that the debt no longer calls for. */
  withdrawals(): IntentOf<"close_issue">[] {
    if (this.debt.scan.verdict === "failed" || capsOf(this.context).openFixes === 0) return [];
    return this.#filed.flatMap((filed) => {
      const { item, record } = filed;
      if (item.state !== "open" || record.withdrawn) return [];
      const body = this.#whyObsolete(filed);
      const data = { ...record, withdrawn: true, ...(item.hasConflicts && { conflicted: true }) };
      return body ? { type: "close_issue", issue_number: item.number, obsolete: true, body, data } : [];
    });
  }

  /** Those that could be proposed today. Only one is open at a time, since all change the same file. */
  due(items: readonly Item[]): RootProposal[] {
    if (filedIn(items).some(({ item }) => item.state === "open")) return [];
    const mayPrune = prunedByOpenItems(items).length === 0;
    return this.#all.filter(
      (one) =>
        !this.#isDeclined(one) && !this.failed[changeOf(one)] && (mayPrune || !one.findings.some(isInFile)),
    );
  }

  /** The first of these that a scan bears out. */
  async propose(proposals: readonly RootProposal[]): Promise<IntentOf<"create_pull_request"> | undefined> {
    for (const proposal of proposals.slice(0, SCANS_A_DAY)) {
      this.context.progress("Trying a change of the config");
      const verified = await verifyProposal(this.context, this.debt.scan, proposal);
      if (verified && Buffer.byteLength(verified.patch) <= limits.patchBytes)
        return this.#pullRequest(proposal, verified);
      this.failed[changeOf(proposal)] = this.context.date;
      await this.slot.write(this.failed);
    }
    return undefined;
  }

  #hasFindings(rule: string): boolean {
    return [...this.debt.groups.values()].some(
      (group) => group.rule === rule && !group.findings.every(isCommented),
    );
  }

  /** A change that was merged and is called for again was reverted. A lock-in names no rule twice anyway. */
  #isDeclined(proposal: RootProposal): boolean {
    return this.#filed.some(
      (filed) =>
        proposal.topic !== LOCK_IN &&
        isAbout(filed, proposal) &&
        (isRefused(filed.item) ||
          (filed.item.state === "merged" && filed.record.change === changeOf(proposal))),
    );
  }

  #holdsBack(proposal: RootProposal): boolean {
    return !this.failed[changeOf(proposal)] && (Boolean(proposal.areFalse) || !this.#isDeclined(proposal));
  }

  #whyObsolete(filed: Filed): string | undefined {
    const { topic, rules, pruned } = filed.record;
    const scan = `a scan of commit ${this.context.commit.slice(0, 12)}`;
    const conflicts = filed.item.hasConflicts
      ? `This is out of date: it has conflicts with commit ${this.context.commit.slice(0, 12)}. A new proposal will replace it.`
      : undefined;
    if (topic === LOCK_IN)
      return rules.some((rule) => this.#hasFindings(rule))
        ? `Merging this would now fail the lint: ${scan} has new findings of these rules.`
        : conflicts;
    const current = this.#all.find((proposal) => isAbout(filed, proposal));
    if (!current) return `This is no longer needed: ${scan} has none of the findings that it was meant for.`;
    return pruned.length === 0 && current.findings.some(isInFile)
      ? `This is out of date: ${scan} finds its findings in a suppressions file, which it does not prune.`
      : conflicts;
  }

  #pullRequest(proposal: RootProposal, verified: Verified): IntentOf<"create_pull_request"> {
    const { commit, date } = this.context;
    const { topic, directory, title, why, rules, successor, areFalse } = proposal;
    const { patch, pruned, ended, remaining } = verified;
    const expected = new Set(proposal.findings);
    const byRule = [...groupBy(ended, ruleOf)].sort(([, a], [, b]) => b.length - a.length);
    const body = render("monster/config/proposal", {
      ...verified,
      why: render(`monster/config/${why.template}`, why),
      commit: commit.slice(0, 12),
      ended: ended.length,
      suppressed: ended.filter(isSuppressed).length,
      besides: ended.filter((finding) => !expected.has(finding)).length,
      rows:
        byRule.length > 1
          ? byRule.slice(0, LISTED_RULES).map(([rule, { length }]) => ({ rule, length }))
          : [],
      remaining: remaining.length,
      successor,
      areFalse,
    });
    const change = changeOf(proposal);
    return {
      type: "create_pull_request",
      key: abbreviate(`config:${topic}:${directory}:${change}`, 400),
      title: abbreviate(directory === "." ? title : `${title}, in ${inlineCode(directory)}`, limits.title),
      body: shorten(body, limits.body),
      branch: `config-${branchWords(topic)}`,
      base_commit: commit,
      patch,
      data: { version: 1, topic, directory, change, rules, date, pruned },
    };
  }
}
