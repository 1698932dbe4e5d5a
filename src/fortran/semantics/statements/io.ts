/** Input and output statements. */
import { known } from "../../../source/invariant.ts";
import { variableRef } from "../../model/index.ts";
import type { Category, Expr, Io, IoVerb, ListItem, Namelist, Statement } from "../../model/index.ts";
import type * as ast from "../../syntax/nodes.ts";
import { keywordOf } from "../../syntax/units.ts";
import { text } from "../constants/index.ts";
import { impliedDoSyntax } from "../expressions/array-constructors.ts";
import { expression, requireDefinable, requireScalar } from "../expressions/index.ts";
import { noteUse } from "../lookup.ts";
import { requireKnownSize } from "../restrictions.ts";
import { isUnknown, type Names } from "../scope.ts";
import type { Execution } from "./execution.ts";
import { withDefaultWidths } from "./format-widths.ts";
import { readFormat } from "./formats.ts";
import { countedControl } from "./loops.ts";
import { encodedPart, OLD_SPECIFIERS, OLD_VERBS, OPEN_FLAGS, respellBinaryForm } from "./old-io.ts";

const COMMON = "unit err iostat iomsg";
const MODES = "asynchronous blank decimal delim pad round sign";
const TRANSFER = `${COMMON} ${MODES} fmt nml advance id pos rec`;
const CONNECTION = `${COMMON} ${MODES} access action carriagecontrol convert encoding file form position recl`;

/** The specifiers that each statement takes. */
const SPECIFIERS: Readonly<Record<IoVerb, string>> = {
  read: `${TRANSFER} end eor size`,
  write: TRANSFER,
  open: `${CONNECTION} newunit readonly shared status`,
  close: `${COMMON} status`,
  inquire: `${CONNECTION} direct exist formatted id iolength name named nextrec number opened pending pos read readwrite sequential size stream unformatted write`,
  rewind: COMMON,
  backspace: COMMON,
  endfile: COMMON,
  flush: COMMON,
  wait: `${COMMON} end eor id`,
};

const INTEGERS = /^(id|iolength|iostat|newunit|nextrec|number|pos|rec|recl|size)$/;
const LOGICALS = /^(exist|named|opened|pending)$/;
const OUTPUTS = /^(iostat|iomsg|newunit|size)$/;

function readItem(node: ast.Argument, verb: IoVerb, scope: Names): ListItem {
  const syntax = impliedDoSyntax(node);
  if (syntax) {
    const control = countedControl(syntax.variable, syntax.limits, scope);
    return { kind: "implied-do", ...control, items: syntax.items.map((item) => readItem(item, verb, scope)) };
  }
  const item = expression(node, scope);
  if (item.type.category === "procedure" || item.kind === "null")
    return scope.fault(node, "this has no value to transfer");
  return requireKnownSize(verb === "read" ? requireDefinable(item, scope) : item, scope);
}

/** Reads the unit or the internal file. Only `encode` and `decode` have a `length`. */
function readUnit(node: ast.Argument, length: ast.Argument | undefined, verb: IoVerb, scope: Names): Expr | undefined {
  const transfers = verb === "read" || verb === "write";
  if (node.kind === "star" && transfers) return undefined;
  const unit = length ? encodedPart(length, node, scope) : expression(node, scope);
  if (!transfers || unit.type.category !== "character") return requireScalar(unit, scope, "integer");
  return verb === "write" ? requireDefinable(unit, scope) : unit;
}

/** The variables that the items of a list assign. */
function changedBy(items: readonly ListItem[], verb: IoVerb): Expr[] {
  return items.flatMap((item) => {
    if (item.kind === "implied-do") return [variableRef(item.variable), ...changedBy(item.items, verb)];
    return verb === "read" ? [item] : [];
  });
}

function findNamelist(node: ast.Argument, scope: Names): Namelist | undefined {
  const symbol = node.kind === "name" ? scope.find(node.text) : undefined;
  if (symbol?.kind !== "namelist") return undefined;
  for (const { variable } of symbol.members) noteUse(variable, scope);
  return symbol;
}

const isEncoding = (statement: ast.Io): boolean => /^(?:en|de)code$/.test(keywordOf(statement));

/** Returns a specifier's standard keyword and its value. The first few specifiers may omit their keywords. */
function keywordAndValue(
  node: ast.Argument,
  position: number,
  statement: ast.Io,
  scope: Names,
): [string, ast.Argument] {
  const isOpen = keywordOf(statement) === "open";
  if (node.kind === "named") {
    const [{ text: written }, value] = node.children;
    const standard = isOpen ? OLD_SPECIFIERS[written] : undefined;
    if (standard) scope.diagnostics.extension(node, `the standard calls this specifier '${standard}'`);
    return [standard ?? written, value];
  }
  if (isOpen && position > 0 && OPEN_FLAGS.test(node.text)) return [node.text, node];
  return [(isEncoding(statement) ? ["length", "fmt", "unit"] : ["unit", "fmt"])[position] ?? "", node];
}

/** Returns the specifiers of a statement by keyword. */
function controlsOf(statement: ast.Io, verb: IoVerb, scope: Names): Map<string, ast.Argument> {
  const [format, unit] = [statement.field("format"), statement.field("unit")];
  if (format) return new Map([["fmt", format]]);
  const nodes =
    unit && unit.kind !== "parenthesized" ? [unit] : ((unit ?? statement.field("controls"))?.children ?? []);
  const controls = new Map<string, ast.Argument>();
  const allowed = isEncoding(statement) ? `${COMMON} length fmt` : SPECIFIERS[verb];
  for (const [position, node] of nodes.entries()) {
    const [keyword, value] = keywordAndValue(node, position, statement, scope);
    if (!` ${allowed} `.includes(` ${keyword} `))
      scope.fault(node, keyword ? `'${verb}' has no specifier '${keyword}'` : "expected 'keyword='", "syntax");
    else if (controls.has(keyword)) scope.fault(node, `'${keyword}' is given twice`, "syntax");
    else controls.set(keyword, value);
  }
  if (
    !["unit", "newunit", ...(verb === "inquire" ? ["file", "iolength"] : [])].some((keyword) => controls.has(keyword))
  ) {
    scope.fault(statement, `this '${verb}' needs a unit`, "syntax");
  }
  return controls;
}

const VERBS: readonly IoVerb[] = [
  "read",
  "write",
  "open",
  "close",
  "inquire",
  "rewind",
  "backspace",
  "endfile",
  "flush",
  "wait",
];

function standardVerb(keyword: string): IoVerb {
  if (keyword === "print") return "write";
  return known(
    VERBS.find((verb) => verb === keyword),
    `the statement '${keyword}'`,
  );
}

function categoryOf(specifier: string): Category {
  if (INTEGERS.test(specifier)) return "integer";
  return LOGICALS.test(specifier) ? "logical" : "character";
}

export function ioStatement(span: ast.Io, scope: Names, run: Execution): Statement {
  const written = keywordOf(span);
  const verb = OLD_VERBS[written] ?? standardVerb(written);
  if (OLD_VERBS[written]) scope.diagnostics.extension(span, `the standard has '${verb}' in place of '${written}'`);
  const controls = controlsOf(span, verb, scope);
  const length = controls.get("length");
  controls.delete("length");
  const items = span.fields("item").map((node) => readItem(node, verb, scope));
  const specifiers = new Map<string, Expr>();
  const labels: Record<string, number> = {};
  let unit: Expr | undefined;
  let format: Io["format"];
  let namelist: Namelist | undefined;
  for (const [keyword, node] of controls) {
    if (keyword === "unit") {
      unit = readUnit(node, length, verb, scope);
    } else if (OPEN_FLAGS.test(keyword)) {
      scope.diagnostics.extension(node, `the standard has no '${keyword}'`);
      if (keyword === "readonly") specifiers.set("action", text("read", node));
    } else if (keyword === "fmt" || keyword === "nml") {
      namelist = findNamelist(node, scope);
      if (!namelist && keyword === "fmt") format = readFormat(node, changedBy(items, verb), scope, run);
      else if (!namelist && !isUnknown(expression(node, scope)))
        scope.fault(node, `'${node.text}' is not a namelist group`);
    } else if (keyword === "err" || keyword === "end" || keyword === "eor") {
      labels[keyword] = run.target(node);
    } else {
      const value = requireScalar(expression(node, scope), scope, categoryOf(keyword));
      const isOutput = verb === "inquire" ? keyword !== "file" && keyword !== "id" : OUTPUTS.test(keyword);
      specifiers.set(keyword, isOutput ? requireDefinable(value, scope) : value);
    }
  }
  if (typeof format === "object") format = withDefaultWidths(format, items, scope);
  if (verb === "open") respellBinaryForm(specifiers, scope);
  const takesItems = specifiers.has("iolength") || ((verb === "read" || verb === "write") && !namelist);
  if (items.length > 0 && !takesItems) scope.fault(span, "this statement takes no list", "syntax");
  return { kind: "io", span, verb, unit, format, namelist, specifiers, labels, items, scope };
}
