import { isTypeScriptFile } from "../../../checkout/source-files.ts";
import type { Range } from "../../text-edits.ts";
import { MISSING_TYPES, reachesMissingModule } from "../types/missing-modules.ts";
import { typedFile } from "../types/typed-file.ts";
import { withoutComment } from "./directives.ts";
import type { Proposal, Repair } from "./repair.ts";
import { NOT_CHECKED } from "./types/retype.ts";

const UNUSED_EXPECTATION = 2578;
const NEEDED = "it hides a type error, and only a person can say why";

export const tsComment: Repair = {
  rules: /\/(ban-ts-comment|prefer-ts-expect-error)$/,
  replacesAutofix: true,
  propose({ rule, range }, file) {
    const { text, path, project } = file;
    const comment = text.slice(...range);
    const [, kind, description = ""] = /@ts-(ignore|expect-error|nocheck)(.*?)(\*\/)?$/.exec(comment) ?? [];
    if (!kind || comment.includes("\n")) return NEEDED;
    const typed = typedFile(project, path);
    const { checkJs, noCheck } = project?.config.parsed.options ?? {};
    const wouldCheck = (isTypeScriptFile(path) || checkJs) && !noCheck && !typed?.source.isDeclarationFile;
    if (!project || !typed || !(kind === "nocheck" ? wouldCheck : project.checks(path))) return NOT_CHECKED;

    const errors = project.program.getSemanticDiagnostics(typed.source);
    const below = /^.*\s*(\/\/.*\s*)*.*/.exec(text.slice(range[1]))?.[0] ?? "";
    if (reachesMissingModule(project, path)) return MISSING_TYPES;
    if (kind !== "nocheck" && /\b(import|require)\b|\bfrom ["']/.test(below))
      return "what it hides may depend on what is installed";

    const covered: Range = kind === "nocheck" ? [0, text.length] : [range[0], range[1] + below.length];
    const common = {
      editsComments: true,
      changesTypes: kind !== "nocheck",
      reach: [{ file: path, range: covered }],
    };
    const deletion: Proposal = { ...common, edits: [withoutComment(text, range)] };
    if (kind === "nocheck") return [deletion];
    if (kind === "expect-error") {
      const isUnused = errors.some(
        ({ code, start = 0 }) => code === UNUSED_EXPECTATION && start >= range[0] && start < range[1],
      );
      return isUnused ? [deletion] : NEEDED;
    }
    const isAccepted =
      !rule.endsWith("ban-ts-comment") || acceptsExpectation(file.optionsOf(rule)[0], description);
    const expectation = { range, text: comment.replace("@ts-ignore", "@ts-expect-error") };
    return [deletion, ...(isAccepted ? [{ ...common, edits: [expectation] }] : [])];
  },
};

interface Options {
  "ts-expect-error"?: boolean | "allow-with-description" | { descriptionFormat?: string };
  minimumDescriptionLength?: number;
}

function acceptsExpectation(options: unknown, description: string): boolean {
  const { "ts-expect-error": ban = "allow-with-description", minimumDescriptionLength = 3 } = (options ??
    {}) as Options;
  if (typeof ban === "boolean") return !ban;
  const format = typeof ban === "object" ? ban.descriptionFormat : undefined;
  return description.trim().length >= minimumDescriptionLength && new RegExp(format ?? "").test(description);
}
