import { Type } from "@sinclair/typebox";
import { expect, test } from "vitest";
import { closed } from "../schema.ts";
import { parseSettings } from "./parse.ts";

const schema = closed({ scan: Type.Optional(closed({ limit: Type.Integer({ minimum: 1 }) })) });
const parse = (text) => parseSettings("settings.json", text, schema);

test("comments, trailing commas, CRLF and an empty file are accepted", () => {
  expect(parse('{\r\n  // why\r\n  "scan": { "limit": 2, },\r\n}\r\n')).toEqual({ scan: { limit: 2 } });
  expect(parse("\n")).toEqual({});
});

test.each([
  ['{\n"scan": {"limit": 1}\n"x": 1}', "line 3, column 1: comma expected"],
  ['{"scan": {"limit": 1,\n"limit": 2}}', 'line 2: "limit" is set twice'],
  ['{"sacn": {}}', '"sacn" is not a known key; use one of scan'],
  ['{"scan": {"limit": 0}}', '"scan.limit" must be >= 1'],
  ['{"scan": {}}', '"scan.limit" is required'],
  ["[]", "the value must be object"],
])("%s is refused with its cause", (text, cause) => {
  expect(() => parse(text)).toThrow(`settings.json is not valid:\n  - ${cause}`);
});
