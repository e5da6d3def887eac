import { topicOf } from "../runner/trial.ts";
import type { Oracle } from "./oracle.ts";

interface Flaw {
  name: string;
  pattern: RegExp;
}

const flaws: Flaw[] = [
  { name: "an unfilled placeholder", pattern: /\{\{\s*[\w.]+\s*\}\}/ },
  { name: "an object in place of text", pattern: /\[object \w+\]|function \w*\(\) \{ \[native code\] \}/ },
  { name: "a missing value", pattern: /\b(?:undefined|null|NaN)\b/ },
  { name: "an empty name", pattern: /(?<=^|[\s(])(?:''|""|``)(?=$|[\s).,])/ },
  { name: "the same name twice", pattern: /(?<=^|[\s(])((['"`])[\w$]+\2)(?:, \2[\w$]+\2)*(?:,| and| or) \1/ },
];

export const brokenMessage: Oracle = ({ reports, example, linter: { subject } }) => {
  const templates = subject.rule.meta?.messages ?? {};
  for (const report of reports) {
    const texts = [
      report,
      ...(report.suggestions ?? []).map(({ desc, messageId }) => ({ message: desc, messageId })),
    ];
    for (const { message, messageId } of texts) {
      const template = templates[messageId ?? ""];
      const intended = [
        template ?? subject.sourceText,
        subject.id,
        example.code,
        JSON.stringify(example.options),
      ];
      const flaw = flaws.find(({ pattern }, index) => {
        const [found] = pattern.exec(message) ?? [];
        // A template always has its placeholders, so only the snippet can account for one in a message.
        return found !== undefined && !isIntended(found, index === 0 ? [example.code] : intended);
      });
      if (!flaw) continue;
      const cause = `${topicOf({ message, messageId })} ${flaw.name}`;
      return {
        observed: `The message has ${flaw.name}: "${message}"`,
        cause,
        line: report.line,
        column: report.column,
      };
    }
  }
  return undefined;
};

function isIntended(found: string, texts: (string | undefined)[]): boolean {
  const spellings = /^\W\W$/.test(found) ? ["''", '""', "``"] : [found];
  // The message may be quoting a value that the code computes.
  if (found === "undefined") spellings.push("void ");
  if (found === "NaN") spellings.push("-", "*");
  return texts.some((text) => spellings.some((spelling) => text?.includes(spelling)));
}
