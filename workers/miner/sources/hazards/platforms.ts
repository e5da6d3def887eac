import { UNCAUGHT } from "../../forms/pattern-entry.ts";
import { builtIn, call, exported, mdn, member, method, nodeDocs, type Hazard } from "./hazard.ts";

/** Of the response, or as its body reports it. */
const CHECKS_STATUS =
  ":has(:matches(MemberExpression[property.name=/^(ok|status|success)$/], IfStatement[test.property.name=/^errors?$/], Property[key.name=/^(ok|status)$/]))";
/** Code that tests the body as soon as it has it may be reading an error's on purpose. */
const TESTS_BODY = `:has(IfStatement:matches(VariableDeclaration:has(${method("json")}) + *))`;
const awaitedFetch = `VariableDeclaration > VariableDeclarator > AwaitExpression > ${call("fetch")}`;
const parsesInput = `${member("JSON", "parse")}:matches([arguments.0.callee.property.name='getItem'], [arguments.0.object.object.name=/^req(uest)?$/])`;
const decodesInput = `${call("decodeURIComponent")}[arguments.0.object.object.name=/^req(uest)?$/]`;
const CAUGHT = "TryStatement[handler] > .block ";
const HEARS_ERRORS = ":has(Literal[value='error'])";
const spawned = `VariableDeclaration > VariableDeclarator > ${exported("spawn")}`;
const written = `VariableDeclaration > VariableDeclarator > ${exported("createWriteStream")}`;
const HANDLES_STREAM =
  ":has(:matches(Literal[value='error'], Identifier[name=/^(pipeline|finished)/], ReturnStatement > Identifier))";
const removal = method("removeEventListener", "removeListener", "off", "$off");
const stored = "[callee.object.name=/^(local|session)Storage$/]";
const logCall = `${method("debug", "verbose", "info", "warn", "error")}:matches([callee.object.name=/[Ll]og/], [callee.object.callee.name=/[Ll]og/])`;

/** The web's APIs, and Node's. */
export const platformHazards: Hazard[] = [
  {
    name: "check-fetch-status",
    kind: "risk",
    mentions: /\bfetch\(/,
    unsafe: `BlockStatement:has(${method("json")}):not(${CHECKS_STATUS}, ${TESTS_BODY}) > ${awaitedFetch}`,
    safe: `BlockStatement${CHECKS_STATUS} > ${awaitedFetch}`,
    before: "{ const $r = await fetch($url); await $r.json(); }",
    after: "{ const $r = await fetch($url); if (!$r.ok) throw $error; }",
    message: "fetch does not reject on an HTTP error. Check response.ok before you use the body.",
    url: mdn("API/Window/fetch"),
  },
  {
    name: "serialize-fetch-body",
    kind: "bug",
    mentions: /\bfetch\(/,
    unsafe: `${call("fetch")} > ObjectExpression > Property[key.name='body'][value.type='ObjectExpression']`,
    safe: `${call("fetch")} > ObjectExpression > Property[key.name='body'][value.callee.property.name='stringify']`,
    before: "fetch($url, { body: { a: $x } })",
    after: "fetch($url, { body: JSON.stringify({ a: $x }) })",
    message: "fetch sends a plain object as the text [object Object]. Use JSON.stringify.",
    url: mdn("API/RequestInit#body"),
  },
  {
    name: "await-response-body",
    kind: "bug",
    mentions: /\bfetch\(/,
    unsafe: `BlockStatement:has(${call("fetch")}) > VariableDeclaration > VariableDeclarator[id.type='ObjectPattern'] > ${method("json")}`,
    safe: `AwaitExpression > ${method("json")}`,
    before: "{ const $r = await fetch($url); const { a } = $r.json(); }",
    after: "{ const $r = await fetch($url); const { a } = await $r.json(); }",
    message:
      "json() returns a promise, so these properties are undefined. Await it, or read them in .then().",
    url: mdn("API/Response/json"),
  },
  {
    name: "catch-json-parse-of-input",
    kind: "risk",
    mentions: /\bJSON\.parse\(/,
    unsafe: parsesInput + UNCAUGHT,
    safe: CAUGHT + parsesInput,
    before: "JSON.parse(localStorage.getItem($key))",
    after: "try { JSON.parse(localStorage.getItem($key)); } catch {}",
    message: "This text comes from outside, and JSON.parse throws if it is malformed. Catch that.",
    url: builtIn("JSON/parse"),
  },
  {
    name: "catch-decoding-of-input",
    kind: "risk",
    mentions: /\bdecodeURIComponent\(/,
    unsafe: decodesInput + UNCAUGHT,
    safe: CAUGHT + decodesInput,
    before: "decodeURIComponent(req.query.a)",
    after: "try { decodeURIComponent(req.query.a); } catch {}",
    message: "This text comes from outside, and decodeURIComponent throws on a stray %. Catch that.",
    url: builtIn("decodeURIComponent"),
  },
  {
    name: "remove-the-same-listener",
    kind: "bug",
    mentions: /\.(remove(Event)?Listener|\$?off)\(/,
    unsafe: `${removal}:matches([arguments.1.type=/Function/], [arguments.1.callee.property.name='bind'])`,
    safe: `${removal}[arguments.1.type=/^(Identifier|MemberExpression)$/]`,
    before: "$target.removeEventListener($type, () => $f())",
    after: "$target.removeEventListener($type, $listener)",
    message: "This is a new function, so the listener that was added stays. Keep that one, and pass it here.",
    url: mdn("API/EventTarget/removeEventListener"),
    fix: [/removeEventListener\(.*(=>|\.bind\()/, /removeEventListener\(/],
    stockRules: ["no-invalid-remove-event-listener"],
  },
  {
    name: "store-only-text",
    kind: "bug",
    mentions: /Storage\.setItem\(/,
    unsafe: `${method("setItem")}${stored}[arguments.1.type='ObjectExpression']`,
    safe: `${method("setItem")}${stored}[arguments.1.callee.property.name='stringify']`,
    before: "localStorage.setItem($key, { a: $x })",
    after: "localStorage.setItem($key, JSON.stringify({ a: $x }))",
    message: "Storage keeps an object as the text [object Object]. Use JSON.stringify.",
    url: mdn("API/Storage/setItem"),
  },
  {
    name: "stored-item-is-text",
    kind: "bug",
    mentions: /Storage\.getItem\(/,
    unsafe:
      "BinaryExpression[operator=/^[!=]==$/][left.callee.object.name=/^(local|session)Storage$/]:matches([right.raw=/^(true|false|[0-9]+)$/], [right.name=/^undefined$/])",
    safe: "BinaryExpression[left.callee.object.name=/^(local|session)Storage$/][right.raw=/^(null|['\"])/]",
    before: "localStorage.getItem($key) === true",
    after: 'localStorage.getItem($key) === "true"',
    message: "getItem gives a string or null, so this comparison always has the same result.",
    url: mdn("API/Storage/getItem"),
  },
  {
    name: "check-spawn-sync",
    kind: "risk",
    mentions: /\bspawnSync\(/,
    unsafe: `ExpressionStatement > ${exported("spawnSync")}`,
    safe: `VariableDeclarator > ${exported("spawnSync")}`,
    before: "spawnSync($command);",
    after: "const { error, status } = spawnSync($command);",
    message: "spawnSync does not throw when the program fails or is missing. Check its error and status.",
    url: nodeDocs("child_process.html#child_processspawnsynccommand-args-options"),
  },
  {
    name: "handle-spawn-error",
    kind: "risk",
    mentions: /\bspawn\(/,
    unsafe: `BlockStatement:has(Literal[value=/^(close|exit)$/]):not(${HEARS_ERRORS}) > ${spawned}`,
    safe: `BlockStatement${HEARS_ERRORS} > ${spawned}`,
    before: '{ const $child = spawn($command); $child.on("close", $f); }',
    after: '{ const $child = spawn($command); $child.on("error", $f); }',
    message: 'If the program cannot start, the "error" event crashes this process. Listen for it.',
    url: nodeDocs("child_process.html#event-error"),
  },
  {
    name: "handle-write-stream-error",
    kind: "risk",
    mentions: /\bcreateWriteStream\(/,
    unsafe: `BlockStatement:not(${HANDLES_STREAM}) > ${written}`,
    safe: `BlockStatement${HANDLES_STREAM} > ${written}`,
    before: "{ const $out = createWriteStream($file); $input.pipe($out); }",
    after: '{ const $out = createWriteStream($file); $out.on("error", $f); }',
    message: 'If writing fails, the "error" event crashes this process. Listen for it, or use pipeline.',
    url: nodeDocs("stream.html#event-error"),
  },
  {
    name: "no-interpolated-shell-command",
    kind: "risk",
    mentions: /\bchild_process\b/,
    unsafe: `${call("exec", "execSync")}[arguments.0.expressions.length>0]`,
    safe: `${call("execFile", "execFileSync", "spawn", "spawnSync")}[arguments.1.type='ArrayExpression']`,
    before: 'require("child_process"); execSync(`ls ${$folder}`)',
    after: 'require("child_process"); execFileSync("ls", [$folder])',
    message:
      "A shell reads this value as code, and splits it at spaces. Use execFile with a list of arguments.",
    url: nodeDocs("child_process.html#child_processexeccommand-options-callback"),
    fix: [/\bexec(Sync)?\(\s*`.*\$\{/, /\b(execFile|spawn)(Sync)?\(/],
  },
  {
    name: "no-stringify-in-log",
    kind: "risk",
    mentions: /JSON\.stringify|%[Ooj]\b/,
    unsafe: `${logCall} ${member("JSON", "stringify")}`,
    safe: `${logCall}:matches([arguments.0.value=/%[Ooj]/], [arguments.0.quasis.0.value.raw=/%[Ooj]/])`,
    before: "logger.info(`Got ${JSON.stringify($x)}`)",
    after: 'logger.info("Got %O", $x)',
    message: "JSON.stringify throws on a cycle or a BigInt, and runs even when the level is off. Use %O.",
    url: nodeDocs("util.html#utilformatformat-args"),
    fix: [/log.*JSON\.stringify/i, /%[Ooj]\b/],
  },
  {
    name: "axios-get-takes-no-body",
    kind: "bug",
    mentions: /\baxios\.(get|delete)\(/,
    unsafe: `${member("axios", "get", "delete")}[arguments.length=3]`,
    safe: `${member("axios", "get", "delete")}[arguments.length<3]`,
    before: "axios.delete($url, $body, $config)",
    after: "axios.delete($url, { ...$config, data: $body })",
    message: "This takes its settings as the second argument, and ignores a third.",
    url: "https://axios-http.com/docs/api_intro",
  },
];
