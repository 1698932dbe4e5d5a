/**
 * Tells the grammar what it cannot see with one token of lookahead: which statements start with a name. A hint is a
 * control byte that the parser reads in place of a blank or a parenthesis.
 */
import {
  CLOSE_BRACKET,
  CLOSE_PARENTHESIS,
  DOUBLE_QUOTE,
  NEWLINE,
  OPEN_BRACKET,
  OPEN_PARENTHESIS,
  SINGLE_QUOTE,
  SPACE,
} from "../../source/characters.ts";
import { matchEnd, type SourceText } from "../../source/text.ts";

const ASSIGNMENT = 1;
const ACTION = 2;
const CONSTRUCT_NAME = 3;
const SUBPROGRAM = 4;
const MODULE = 5;

const NAME = /[a-z_][\w$]* */y;
const BARE_PARAMETER = /parameter(?=[a-z][\w$]*=)/y;
const GUARD = /(?:if|where|forall) *\(/y;
const MODULE_STATEMENT = /module *[a-z_][\w$]*\n/y;
const MODULE_PROCEDURE = /module *procedure/y;
const PREFIX = / *(?:elemental|impure|module|non_recursive|pure|recursive)/y;
const TYPE =
  / *(?:integer|real|complex|logical|character|double *(?:precision|complex)|type(?= *\()|class(?= *\()) *(?:\* *\d*)? */y;
const SPACED_HEADING = / *(?:function|subroutine) +[a-z_]/y;
const JOINED_HEADING = /(?:function|subroutine)[a-z_]/y;
/** The statements that may come before a function or a `module procedure` in fixed form. */
const BEFORE_SUBPROGRAM =
  / *\d* *(?:end(?:\n|function|subroutine|program|module|submodule|procedure|blockdata)|contains\n|(?:abstract)?interface|(?:module)?procedure[a-z_])/y;
const BEFORE_MODULE = / *\d* *end(?:\n|program|module|submodule|blockdata)/y;

export type Hint = readonly [offset: number, byte: number];

function afterBlanks(text: string, at: number): number {
  while (text.charCodeAt(at) === SPACE) at++;
  return at;
}

/** The offset of the first `stop` outside brackets and quotes, or of the bracket that closes nothing, or of the line's end. */
function scan(text: string, at: number, stop: number): number {
  for (let depth = 0, quote = 0; ; at++) {
    const code = text.charCodeAt(at);
    if (code === NEWLINE) return at;
    if (quote !== 0) quote = code === quote ? 0 : quote;
    else if (code === DOUBLE_QUOTE || code === SINGLE_QUOTE) quote = code;
    else if (code === OPEN_PARENTHESIS || code === OPEN_BRACKET) depth++;
    else if (code === CLOSE_PARENTHESIS || code === CLOSE_BRACKET ? depth-- === 0 : code === stop && depth === 0)
      return at;
  }
}

function afterBrackets(text: string, open: number): number {
  const close = scan(text, open + 1, 0);
  return text[close] === "\n" ? close : afterBlanks(text, close + 1);
}

function isAssignment(text: string, start: number, fixedForm: boolean): boolean {
  let at = matchEnd(NAME, text, start);
  while (at >= 0 && text[at] !== "=") {
    if (text[at] === "(" || text[at] === "[") at = afterBrackets(text, at);
    else at = text[at] === "%" ? matchEnd(NAME, text, afterBlanks(text, at + 1)) : -1;
  }
  // `do10i=1,5` is a loop, and `do10i=1.5` an assignment.
  return at >= 0 && !(fixedForm && text.startsWith("do", start) && text[scan(text, at, 44)] === ",");
}

/** In fixed form, only the blanks that were dropped tell `parameter n = 3` from `parameters = 3`. */
function isBareParameter(source: SourceText, start: number): boolean {
  const name = matchEnd(BARE_PARAMETER, source.text, start);
  return name >= 0 && source.resolve(name - 1, name).end < source.resolve(name, name + 1).start;
}

/** In fixed form, `realfunctionf(n)` declares an array unless it stands where a subprogram can start. */
function isSubprogram(text: string, start: number, fixedForm: boolean, previous: number): boolean {
  let at = start;
  let typed = false;
  for (let next = at; next >= 0;) {
    at = next;
    next = matchEnd(PREFIX, text, at);
    if (next >= 0 || typed) continue;
    next = matchEnd(TYPE, text, at);
    typed = next >= 0;
    if (text[next] === "(") next = afterBrackets(text, next);
  }
  if (!fixedForm) return matchEnd(SPACED_HEADING, text, at) >= 0;
  return (
    matchEnd(JOINED_HEADING, text, at) >= 0 &&
    (!typed || previous < 0 || matchEnd(BEFORE_SUBPROGRAM, text, previous) >= 0)
  );
}

function isModule(text: string, at: number, fixedForm: boolean, previous: number): boolean {
  if (matchEnd(MODULE_STATEMENT, text, at) < 0) return false;
  const named = matchEnd(MODULE_PROCEDURE, text, at) < 0 && matchEnd(JOINED_HEADING, text, at + "module".length) < 0;
  return !fixedForm || named || previous < 0 || matchEnd(BEFORE_MODULE, text, previous) >= 0;
}

/** Each hint takes the place of the blank before a statement, or of the parenthesis before a guarded assignment. */
export function findHints(source: SourceText, fixedForm: boolean): Hint[] {
  const { text } = source;
  const hints: Hint[] = [];
  for (let line = 0, previous = -1; line < text.length; line = text.indexOf("\n", line) + 1) {
    let at = line + 1;
    while (text[at] <= "9" && text[at] >= "0") at++;
    at = afterBlanks(text, at);
    if (text[at] === "!") continue;
    if (text[at - 1] === " ") hintStatement(at, previous);
    previous = line;
  }
  return hints;

  function hintStatement(at: number, previous: number): void {
    if (fixedForm && isBareParameter(source, at)) return;
    const afterName = matchEnd(NAME, text, at);
    if (text[afterName] === ":" && text[afterName + 1] !== ":") hints.push([at - 1, CONSTRUCT_NAME]);
    else if (isAssignment(text, at, fixedForm)) hints.push([at - 1, ASSIGNMENT]);
    else if (matchEnd(GUARD, text, at) >= 0) hintAction(at);
    else if (isModule(text, at, fixedForm, previous)) hints.push([at - 1, MODULE]);
    else if (isSubprogram(text, at, fixedForm, previous)) hints.push([at - 1, SUBPROGRAM]);
  }

  function hintAction(at: number): void {
    for (let inside = matchEnd(GUARD, text, at); inside >= 0; inside = matchEnd(GUARD, text, at)) {
      const close = scan(text, inside, 0);
      if (text[close] !== ")") return;
      at = afterBlanks(text, close + 1);
      if (isAssignment(text, at, fixedForm)) return void hints.push([close, ACTION]);
    }
  }
}
