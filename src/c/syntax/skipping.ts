/** Hides the bodies in library headers from the parser until they are needed, as most never are. */
import type { Span } from "../../source/text.ts";
import type { Parser } from "../../syntax/parser.ts";
import type { SyntaxNode } from "../../syntax/tree.ts";
import { HINTS, type Hint } from "./hints.ts";
import { parseAs } from "./reader.ts";

const PUNCTUATION = /[{};]|"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'/g;
const FUNCTION_HEAD = /\)[\s&]*(?:(?:const|noexcept|override|final)[\s&]*)*$/;
const CLASS_TEMPLATE_HEAD = /^\s*template\s*<[^(]*>\s*(?:class|struct)\s[^()]*$/;
const NOT_A_BODY = /\b(?:decltype|alignas|__attribute__|namespace|enum)\b|=\s*\(/;

/** The hints that skip each function's and class template's body within a span, wherever `skips` allows. */
export function skipHints({ source, start, end }: Span, skips: (offset: number) => boolean): Hint[] {
  const text = source.text.slice(start, end);
  const hints: Hint[] = [];
  let [headStart, opened, depth] = [0, 0, 0];
  for (const { 0: token, index } of text.matchAll(PUNCTUATION)) {
    if (token.length > 1) continue;
    if (depth > 0) {
      depth += token === "{" ? 1 : token === "}" ? -1 : 0;
      if (depth === 0) hints.push([start + opened, HINTS.skipFrom], [start + index, HINTS.skipTo]);
    } else if (token === "{" && skips(start + index)) {
      const head = text.slice(headStart, index);
      const isBody =
        (FUNCTION_HEAD.test(head) && !NOT_A_BODY.test(head) && !/^\s*(?:if|for|while|switch|else)\b/.test(head)) ||
        CLASS_TEMPLATE_HEAD.test(head);
      if (isBody) [opened, depth] = [index, 1];
    }
    headStart = index + 1;
  }
  return hints;
}

/** The tree of a function's body or a class's. Undefined if it has a syntax error. */
export function parseSkipped(parser: Parser, body: Span, members: boolean): SyntaxNode | undefined {
  if (!members) return parseAs(parser, body, "statement");
  return (
    parseAs(
      parser,
      body,
      "members",
      skipHints(body, (offset) => offset > body.start),
    ) ?? parseAs(parser, body, "members")
  );
}
