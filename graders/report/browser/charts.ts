import {
  BarController,
  BarElement,
  CategoryScale,
  Chart,
  Filler,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
  type ChartConfiguration,
} from "chart.js";
import { DAY_MS } from "../../../plans/date.ts";
import type { ChartSpec } from "../chart.ts";

Chart.register(
  BarController,
  BarElement,
  CategoryScale,
  Filler,
  LinearScale,
  LineController,
  LineElement,
  PointElement,
  Tooltip,
);

const shortDate = new Intl.DateTimeFormat("en", { month: "short", day: "numeric", timeZone: "UTC" });
const cssVariable = (name: string): string =>
  getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();

function configurationOf({ kind, dates, series }: ChartSpec): ChartConfiguration {
  // An area needs two days to have any width.
  const asBars = kind === "bars" || (kind === "area" && dates.length === 1);
  const stacked = kind !== "shares";
  const days = dates.map((date) => Date.parse(date) / DAY_MS);
  const dayLabel = (day: number): string => shortDate.format(day * DAY_MS);
  const unit = kind === "shares" ? "%" : "";
  const axis = { grid: { display: false }, ticks: { maxRotation: 0, maxTicksLimit: 6, autoSkipPadding: 16 } };

  return {
    type: asBars ? "bar" : "line",
    data: {
      labels: asBars ? days.map(dayLabel) : days,
      datasets: series.map(({ label, colour, values }) => ({
        label,
        data: values,
        borderColor: cssVariable(colour),
        backgroundColor: cssVariable(colour),
        borderWidth: stacked ? 0 : 2,
        pointRadius: stacked ? 0 : 3,
        fill: kind === "area" && "stack",
        spanGaps: true,
        clip: 8,
        maxBarThickness: 40,
      })),
    },
    options: {
      animation: false,
      maintainAspectRatio: false,
      interaction: { mode: "index", intersect: false },
      scales: {
        x: asBars
          ? { ...axis, stacked }
          : {
              ...axis,
              type: "linear",
              bounds: "data",
              ticks: { ...axis.ticks, precision: 0, callback: (day) => dayLabel(Number(day)) },
              ...(days.length === 1 && { min: Math.min(...days) - 7, max: Math.max(...days) + 7 }),
            },
        y: {
          stacked,
          min: 0,
          max: kind === "shares" ? 100 : undefined,
          border: { display: false },
          ticks: {
            precision: 0,
            maxTicksLimit: 6,
            callback: (value) => `${value.toLocaleString("en")}${unit}`,
          },
        },
      },
      plugins: {
        tooltip: {
          callbacks: {
            title: ([point]) => dates[point?.dataIndex ?? 0],
            label: ({ dataset, formattedValue }) => `${dataset.label}: ${formattedValue}${unit}`,
          },
        },
      },
    },
  };
}

function draw(): void {
  Chart.defaults.color = cssVariable("muted");
  Chart.defaults.borderColor = cssVariable("line");
  Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
  for (const canvas of document.querySelectorAll("canvas")) {
    Chart.getChart(canvas)?.destroy();
    new Chart(canvas, configurationOf(JSON.parse(canvas.dataset.chart ?? "")));
  }
}

draw();
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", draw);
