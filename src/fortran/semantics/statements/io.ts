/** Input and output statements. */
import type { SyntaxNode } from "../../../syntax/tree.ts";
import type { Category, Expr, Io, IoVerb, ListItem, Namelist, Statement } from "../../model/index.ts";
import { variableRef } from "../../model/index.ts";
import { keywordOf } from "../../syntax/units.ts";
import { impliedDoSyntax } from "../expressions/array-constructors.ts";
import { text } from "../constants/index.ts";
import { noteUse } from "../expressions/designators.ts";
import type { Execution } from "./execution.ts";
import { expression, requireDefinable, requireScalar } from "../expressions/index.ts";
import { withDefaultWidths } from "./format-widths.ts";
import { readFormat } from "./formats.ts";
import { countedControl } from "./loops.ts";
import { encodedPart, OLD_SPECIFIERS, OLD_VERBS, OPEN_FLAGS, respellBinaryForm } from "./old-io.ts";
import { requireKnownSize } from "../restrictions.ts";
import { isUnknown, type Names } from "../scope.ts";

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

function readItem(node: SyntaxNode, verb: IoVerb, scope: Names): ListItem {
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

/** Only `encode` and `decode` have a `length`. */
function readUnit(node: SyntaxNode, length: SyntaxNode | undefined, verb: IoVerb, scope: Names): Expr | undefined {
  const transfers = verb === "read" || verb === "write";
  if (node.kind === "star" && transfers) return undefined;
  const unit = length ? encodedPart(length, node, scope) : expression(node, scope);
  if (!transfers || unit.type.category !== "character") return requireScalar(unit, scope, "integer");
  return verb === "write" ? requireDefinable(unit, scope) : unit;
}

/** The variables that a list gives values to. */
function changedBy(items: readonly ListItem[], verb: IoVerb): Expr[] {
  return items.flatMap((item) => {
    if (item.kind === "implied-do") return [variableRef(item.variable), ...changedBy(item.items, verb)];
    return verb === "read" ? [item] : [];
  });
}

function findNamelist(node: SyntaxNode, scope: Names): Namelist | undefined {
  const symbol = node.kind === "name" ? scope.find(node.text) : undefined;
  if (symbol?.kind !== "namelist") return undefined;
  for (const { variable } of symbol.members) noteUse(variable, scope);
  return symbol;
}

const isEncoding = (statement: SyntaxNode): boolean => /^(?:en|de)code$/.test(keywordOf(statement));

/** A specifier's keyword in the standard, and its value. The first few may go without a keyword. */
function keywordAndValue(
  node: SyntaxNode,
  position: number,
  statement: SyntaxNode,
  scope: Names,
): [string, SyntaxNode] {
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

/** Each specifier by keyword. */
function controlsOf(statement: SyntaxNode, verb: IoVerb, scope: Names): Map<string, SyntaxNode> {
  const [format, unit] = [statement.field("format"), statement.field("unit")];
  if (format) return new Map([["fmt", format]]);
  const nodes = unit && unit.kind !== "parenthesized" ? [unit] : (unit ?? statement.field("controls")!).children;
  const controls = new Map<string, SyntaxNode>();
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

export function ioStatement(span: SyntaxNode, scope: Names, run: Execution): Statement {
  const written = keywordOf(span);
  const verb = OLD_VERBS[written] ?? (written.replace("print", "write") as IoVerb);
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
      const category: Category = INTEGERS.test(keyword) ? "integer" : LOGICALS.test(keyword) ? "logical" : "character";
      const value = requireScalar(expression(node, scope), scope, category);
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
