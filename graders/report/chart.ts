// What the page carries for its script.

/** A chart as data. The page carries it in an attribute, and browser/charts.ts draws it. */
export interface ChartSpec {
  kind: "area" | "bars" | "shares";
  /** YYYY-MM-DD, ascending. */
  dates: string[];
  series: {
    label: string;
    /** Names a CSS variable of the page, so that charts follow light and dark. */
    colour: string;
    values: (number | null)[];
    /** What to show for each value, where that is more than the number. */
    texts?: string[];
    /** Its bars hang below the axis. */
    isBelow?: boolean;
  }[];
}

/** For browser/debt-table.ts. The page carries it compressed. */
export interface TableData {
  rules: string[];
  /** Each file with its owners and its cells. A cell names its rule by its place in `rules`. */
  files: [
    file: string,
    owners: string[],
    cells: [rule: number, open: number, suppressed: number, fixable: number, untried: number][],
  ][];
  /** Open and suppressed findings together, at each scan. */
  trends: Record<"rule" | "owner", [name: string, counts: number[]][]>;
  /** False if the latest scan was made by a release that counted no suppressed findings. */
  countsSuppressed: boolean;
  /** A file's address on the web is this and its path. */
  filesUrl?: string;
}
