// The generated types of syntax nodes say what the grammar says, and are as new as the grammar.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { nodeDeclarations } from "../scripts/node-types.js";
import { grammars, sourceHash } from "../scripts/parser-sources.js";
import { root } from "./support/cli.ts";

const typed = Object.entries(grammars).flatMap(([name, grammar]) =>
  "nodeTypes" in grammar ? [[name, grammar.nodeTypes] as const] : [],
);

test.for(typed)("the types of the %s grammar's nodes were generated from its present sources", ([name, path]) => {
  const [heading] = readFileSync(join(root, path), "utf8").split("\n");
  expect(heading, "run 'npm run build:parsers'").toContain(sourceHash(name));
});

// These build the rules of a `grammar.json`.
const symbol = (name: string) => ({ type: "SYMBOL", name });
const literal = (value: string) => ({ type: "STRING", value });
const seq = (...members: object[]) => ({ type: "SEQ", members });
const choice = (...members: object[]) => ({ type: "CHOICE", members });
const optional = (rule: object) => choice(rule, { type: "BLANK" });
const repeat = (content: object) => ({ type: "REPEAT", content });
const field = (name: string, content: object) => ({ type: "FIELD", name, content });
const alias = (content: object, value: string) => ({ type: "ALIAS", content, value, named: true });

const [a, b] = [symbol("a"), symbol("b")];
const others = {
  a: { type: "PATTERN", value: "a" },
  b: { type: "PATTERN", value: "b" },
  _either: choice(a, b),
  _list: choice(a, seq(symbol("_list"), literal(","), b)),
  _inner: seq(a, field("own", b)),
};

test.for([
  ["a sequence, without its punctuation", seq(literal("("), a, b, literal(")")), "[A, B]"],
  ["an optional child", seq(a, optional(b)), "[A] | [A, B]"],
  ["a repetition", seq(a, repeat(b)), "[A, ...(B)[]]"],
  ["more children than positions", seq(a, a, a, a, b), "[A, A, A, ...(A | B)[]]"],
  ["a hidden choice", symbol("_either"), "[Either]"],
  ["a recursive hidden rule", symbol("_list"), "[A, ...(B)[]]"],
  ["an alias", alias(a, "c"), "[C]"],
  [
    "a token that has a field",
    field("sign", choice(literal("+"), literal("-"))),
    '[Token<"+" | "-">], { sign: Token<"+" | "-"> }',
  ],
  ["a field of every alternative", choice(field("x", a), field("x", b)), "[A | B], { x: A | B }"],
  ["a field of one alternative", choice(field("x", a), b), "[A | B], { x: A | undefined }"],
  ["a field around a hidden rule", field("outer", symbol("_inner")), "[A, B], { outer: A; own: B }"],
] as const)("a node with %s", ([, top, expected]) => {
  const declarations = nodeDeclarations({ rules: { top, ...others } });
  expect(declarations).toContain(`export interface Top extends Node<"top", ${expected}> {}`);
});

test("a grammar whose named extras could stand anywhere is refused", () => {
  expect(() => nodeDeclarations({ rules: { top: a, ...others }, extras: [b] })).toThrow("no order is known");
});
