// An HTTP wrapper may be made for one service. Its address and credentials must not reach another.

const setsAddress =
  /\b(base_?ur[li]|prefixUrl|interceptors)\b|\b(fetch|axios|got|ky)(\.\w+)?\(\s*(`\$\{[\w.]+\}[$/]|[\w.]+ \+|["'`](https?:)?\/)/i;
const buildsAddress = /["'`](\$\{[^}]+\})?\/\w|\b[A-Z_]+_URL\b/;
const sendsCredentials = /\b(authorization|bearer|withCredentials|api[-_]?key)\b/i;
const comparesOrigin = /(startsWith\(|[!=]==? )[\w.]*\borigin\b|\borigin [!=]=/;

/** Whether a wrapper adds an address, or credentials whatever the address. */
export const servesOneService = (wrapper: string): boolean =>
  setsAddress.test(wrapper) ||
  buildsAddress.test(wrapper.replace(/^import\b.*|\/\*[^]*?\*\//gm, "")) ||
  (sendsCredentials.test(wrapper) && !comparesOrigin.test(wrapper));

/** Whether a file sends or reads more than JSON, for which a wrapper may have no way. */
export const needsRawBody = (text: string): boolean =>
  /\bFormData\b|\.(arrayBuffer|blob|getReader)\(/.test(text);

const hostsIn = (text: string): string[] => text.match(/(?<=["'`]https?:\/\/)[\w.-]+/g) ?? [];
const addressSettingsIn = (text: string): string[] => text.match(/\b[A-Z][A-Z_]*_(URL|HOST)\b/g) ?? [];
const requestsOwnPath = /(\b(fetch|axios|got|ky|get|post|put|patch|delete)\(|\burl:)\s*["'`]\/(?!\/)/;

/** Whether a file shows that it calls the wrapper's service, and names no other host. */
export function callsSameService(text: string, wrapper: string): boolean {
  const own = [...hostsIn(wrapper), ...addressSettingsIn(wrapper)];
  const named = [...hostsIn(text), ...addressSettingsIn(text)];
  return named.length > 0 ? named.every((one) => own.includes(one)) : requestsOwnPath.test(text);
}
