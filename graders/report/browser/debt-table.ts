import type { TableData } from "../chart.ts";
import { debtOf, splitBy, totalOf, UNOWNED, type Cell, type Level } from "../debt-table.ts";
import { number } from "../wording.ts";
import { changeOf, element, tableRow, type Figures } from "./debt-rows.ts";

type Row = Figures & { name: string; cells: Cell[] };
type Column = "name" | "open" | "suppressed" | "fixable" | "files" | "change";

/** Rows are drawn this many at a time, since a rule can have thousands of files. */
const PAGE = 50;

async function unpack(base64: string): Promise<TableData> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

const filesIn = (cells: readonly Cell[]): number =>
  new Set(cells.map(({ file }) => file).filter(Boolean)).size;

/** The debt by rule, owner and file, in any of these orders. A row opens into the next. */
export async function showDebtTable(table: HTMLTableElement): Promise<void> {
  const { rules, files, trends, filesUrl, countsSuppressed } = await unpack(table.dataset.cells ?? "");
  const cells = files.flatMap(([file, owners, own]) =>
    own.map(([rule, open, suppressed, fixable, untried]): Cell => ({
      rule: rules[rule] ?? "",
      file,
      owners,
      open,
      suppressed,
      fixable,
      untried,
    })),
  );
  const form = document.querySelector(".filters") as HTMLFormElement;
  const field = (name: string): HTMLSelectElement => form.elements.namedItem(name) as HTMLSelectElement;
  const headers = [...table.querySelectorAll<HTMLButtonElement>("thead button")];
  const columns = {
    hasHistory: !headers.at(-1)?.parentElement?.hidden,
    countsSuppressed,
  };
  const owners = [...new Set(files.flatMap(([, own]) => own))].sort();
  const hasOwners = owners.some((owner) => owner !== UNOWNED);
  let order: { column?: Column; sign: number } = { sign: -1 };

  function compare(a: Row, b: Row): number {
    const { column, sign } = order;
    if (column === "name") return sign * a.name.localeCompare(b.name, "en", { numeric: true });
    const valueOf = column === "change" ? changeOf : column ? (row: Row) => row[column] : debtOf;
    return sign * (valueOf(a) - valueOf(b));
  }

  /** A long path breaks after its slashes. */
  function nameOf({ name }: Row): HTMLElement {
    const parts = (name || "files not recorded").split(/(?<=\/)/);
    return element("span", {}, ...parts.flatMap((part) => [part, element("wbr", {})]));
  }

  function leafOf(row: Row, level: Level): HTMLElement {
    const href =
      level === "file" &&
      filesUrl &&
      row.name &&
      filesUrl + row.name.split("/").map(encodeURIComponent).join("/");
    return element("span", { className: "leaf" }, href ? element("a", { href }, nameOf(row)) : nameOf(row));
  }

  /** Hands the rows to `place`, and gives a function that takes them away again. */
  function draw(
    place: (rows: Node[]) => void,
    some: readonly Cell[],
    [level = "rule", ...deeper]: Level[],
    depth: number,
    history?: Map<string, number[]>,
  ): () => void {
    const rows = splitBy(some, level)
      .map((row): Row => ({ ...row, files: filesIn(row.cells), trend: history?.get(row.name) }))
      .sort(compare);
    const removers: (() => void)[] = [];

    function drawRow(row: Row): HTMLTableRowElement {
      const label =
        deeper.length > 0
          ? element("button", { type: "button", ariaExpanded: "false" }, nameOf(row))
          : leafOf(row, level);
      const drawn = tableRow(label, row, depth, columns);
      let close: (() => void) | undefined;
      if (deeper.length > 0) {
        label.addEventListener("click", () => {
          close = close ? void close() : draw((inner) => drawn.after(...inner), row.cells, deeper, depth + 1);
          label.ariaExpanded = String(close !== undefined);
        });
      }
      removers.push(() => (close?.(), drawn.remove()));
      return drawn;
    }

    function drawFrom(first: number, size: number): HTMLTableRowElement[] {
      const drawn = rows.slice(first, first + size).map(drawRow);
      const left = rows.length - first - size;
      if (left <= 0) return drawn;
      const button = element(
        "button",
        { type: "button", className: "leaf accent" },
        `Show more (${number(left)} left)`,
      );
      const more = element("tr", {}, element("th", { colSpan: 6 }, button));
      more.style.setProperty("--depth", String(depth));
      button.addEventListener("click", () => {
        const next = drawFrom(first + size, size * 4);
        more.replaceWith(...next);
        (next[0]?.querySelector<HTMLElement>("button, a") ?? table.parentElement)?.focus({
          preventScroll: true,
        });
      });
      removers.push(() => more.remove());
      return [...drawn, more];
    }

    place(drawFrom(0, PAGE));
    return () => removers.forEach((remove) => remove());
  }

  function redraw(): void {
    const [owner, first] = [field("owner").value, field("level").value as Level];
    const words = field("text").value.toLowerCase().split(/\s+/).filter(Boolean);
    const owned = owner
      ? cells.flatMap((cell) => (cell.owners.includes(owner) ? { ...cell, owners: [owner] } : []))
      : cells;
    const shown =
      words.length === 0
        ? owned
        : owned.filter((cell) => {
            const text = `${cell.rule} ${cell.file} ${cell.owners.join(" ")}`.toLowerCase();
            return words.every((word) => text.includes(word));
          });
    const below: Level[] =
      first === "file"
        ? ["rule"]
        : first === "owner"
          ? ["rule", "file"]
          : hasOwners && !owner
            ? ["owner", "file"]
            : ["file"];
    // Only whole rules and whole owners have a history.
    const isWhole = first !== "file" && words.length === 0 && (!owner || first === "owner");
    draw(
      (rows) => table.tBodies[0]?.replaceChildren(...rows),
      shown,
      [first, ...below],
      0,
      isWhole ? new Map(trends[first]) : undefined,
    );

    const label = shown.length === 0 ? "Nothing matches" : shown === cells ? "Total" : "Total of these";
    table.tFoot?.replaceChildren(tableRow(label, { ...totalOf(shown), files: filesIn(shown) }, 0, columns));
    for (const header of headers) {
      if (header.value === "name") header.textContent = first.replace(/./, (letter) => letter.toUpperCase());
      const direction = order.sign > 0 ? "ascending" : "descending";
      (header.parentElement as HTMLElement).ariaSort = header.value === order.column ? direction : null;
    }
  }

  for (const header of headers) {
    header.addEventListener("click", () => {
      const column = header.value as Column;
      order = { column, sign: order.column === column ? -order.sign : column === "name" ? 1 : -1 };
      redraw();
    });
  }
  field("owner").append(...owners.map((owner) => new Option(owner)));
  form.addEventListener("input", redraw);
  form.addEventListener("submit", (event) => event.preventDefault());
  redraw();
}
