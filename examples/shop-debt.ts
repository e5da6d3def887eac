import type { TestRepository } from "../testing/repository.ts";

// Debt that `eslint --fix` cannot remove, debt that is suppressed, and one real bug, for the made-up shop.

const coupons = `import { total, shipping } from "./pricing.js";

export function describe(coupon) {
  switch (coupon.kind) {
    case "percent":
      const share = Math.round(coupon.value * 100);
      return \`\${share}% off\`;
    default:
      return "free shipping";
  }
}

export function parse(text) {
  try {
    return JSON.parse(text);
  } catch (error) {
    return undefined;
  }
}

export const saving = (lines, coupon) => total(lines, 0) - total(lines, coupon.value);
`;

const postcodes = `const OLD_FORMAT = /^\\d{4}$/;

// eslint-disable-next-line no-useless-escape
export const isPostcode = (text) => /^\\d{4}\\ ?[A-Z]{2}$/.test(text);
`;

const fraud = `export async function refuseFraud(store, order) {
  if (await store.get("fraud", order.customer)) throw new Error("Refused");
}
`;

const step = (name: string, wait = "await "): string => `export async function ${name}(store, order) {
  ${wait}refuseFraud(store, order);
  await store.put("${name}", order);
}
`;

const steps = (...all: string[]): string =>
  ['import { refuseFraud } from "./fraud.js";\n', ...all].join("\n");

export function addDebt(repository: TestRepository): void {
  const suppressions = { "src/postcodes.js": { "no-unused-vars": { count: 1 } } };
  const files = {
    "src/coupons.js": coupons,
    "src/postcodes.js": postcodes,
    "src/fraud.js": fraud,
    "src/parcels.js": steps(step("reserve"), step("pack"), step("ship"), step("resend")),
    // The last one pays before the check has ended.
    "src/payments.js": steps(step("charge"), step("invoice"), step("renew"), step("payOut", "")),
    "eslint-suppressions.json": `${JSON.stringify(suppressions, null, 2)}\n`,
  };
  repository.commit("Add coupons, postcodes and payments", files, "2026-09-30T12:00:00.000Z");
}
