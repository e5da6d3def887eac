import type { Counts } from "../debt-table.ts";
import { number } from "../wording.ts";

export interface Figures extends Counts {
  files: number;
  /** The debt at each scan, where it is known for just these findings. */
  trend?: number[];
}

export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]>,
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const changeOf = ({ trend = [] }: Figures): number => (trend.at(-1) ?? 0) - (trend[0] ?? 0);

const SPARK = { width: 64, height: 14 };

function sparkline(trend: readonly number[]): Element {
  const make = (tag: string, attributes: object): Element => {
    const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
    for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
    return made;
  };
  // The scale starts at zero, so that a small fall looks small.
  const top = Math.max(1, ...trend);
  const points = trend.map((count, day) => [
    (day / (trend.length - 1)) * SPARK.width,
    (1 - count / top) * SPARK.height,
  ]);
  const picture = make("svg", { ...SPARK, "aria-hidden": true });
  picture.append(make("polyline", { points: points.join(" ") }));
  return picture;
}

export function tableRow(
  name: Node | string,
  figures: Figures,
  depth: number,
  { hasHistory, countsSuppressed }: { hasHistory: boolean; countsSuppressed: boolean },
): HTMLTableRowElement {
  const { open, suppressed, fixable, untried, files, trend } = figures;
  const count = (value: number, className = ""): HTMLElement =>
    element("td", { className: `${className} ${value === 0 ? "grey" : ""}` }, number(value));
  const head = element("th", { scope: "row" }, name);
  head.style.setProperty("--depth", String(depth));
  const provable = count(fixable);
  if (untried > 0) provable.append(element("small", {}, ` +${number(untried)} untried`));
  // Findings without a file come from a scan that recorded none.
  const spread =
    files === 0 && open > 0 ? element("td", { className: "wide grey" }, "–") : count(files, "wide");
  const hidden =
    countsSuppressed || suppressed > 0 ? count(suppressed) : element("td", { className: "grey" }, "–");
  const row = element("tr", {}, head, count(open), hidden, provable, spread);
  if (!hasHistory) return row;
  const change = changeOf(figures);
  const signed = element(
    "span",
    { className: "change" },
    `${change > 0 ? "+" : change < 0 ? "−" : ""}${number(Math.abs(change))}`,
  );
  row.append(element("td", { className: "wide" }, ...(trend ? [sparkline(trend), signed] : [])));
  return row;
}
