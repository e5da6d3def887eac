/** A chart as data. The page carries it in an attribute, and browser/charts.ts draws it. */
export interface ChartSpec {
  kind: "area" | "bars" | "shares";
  /** YYYY-MM-DD, ascending. */
  dates: string[];
  /** `colour` names a CSS variable of the page, so that charts follow light and dark. */
  series: { label: string; colour: string; values: (number | null)[] }[];
}
