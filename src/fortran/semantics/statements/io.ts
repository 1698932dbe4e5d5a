/** Input and output statements. */
import type { SyntaxNode } from "../../../syntax/tree.ts";
import type { Category, Expr, Io, IoVerb, ListItem, Namelist, Statement } from "../../model/index.ts";
import { characterType, isNumeric } from "../../model/index.ts";
import { keywordOf, type Item } from "../../syntax/units.ts";
import { intrinsicFunction } from "../calls/intrinsics.ts";
import { impliedDoSyntax } from "../expressions/array-constructors.ts";
import { folded, integer, text } from "../constants/index.ts";
import { noteUse } from "../expressions/designators.ts";
import { binaryOperation } from "../expressions/operators.ts";
import type { Execution } from "./execution.ts";
import { describeValue, expression, requireDefinable, requireScalar } from "../expressions/index.ts";
import { countedControl } from "./loops.ts";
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
  open: `${CONNECTION} newunit status`,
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

function readUnit(node: SyntaxNode, verb: IoVerb, scope: Names): Expr | undefined {
  const transfers = verb === "read" || verb === "write";
  if (node.kind === "star" && transfers) return undefined;
  const unit = expression(node, scope);
  if (!transfers || unit.type.category !== "character") return requireScalar(unit, scope, "integer");
  return verb === "write" ? requireDefinable(unit, scope) : unit;
}

const formatText = ({ node: { text } }: Item): string => text.slice(text.indexOf("("));

/** The format whose label a variable holds, chosen among all those that `assign` names. */
function assignedFormat(variable: Expr, scope: Names, run: Execution): Expr | undefined {
  const { span } = variable;
  const lines = [...run.assigned]
    .flatMap((label) => run.labelled.get(label) ?? [])
    .filter(({ kind }) => kind === "format");
  const longest = Math.max(...lines.map((line) => formatText(line).length));
  return lines.reduce<Expr | undefined>((otherwise, line) => {
    const format = text(formatText(line).padEnd(longest), span);
    const chosen = binaryOperation("==", variable, integer(line.label!, span), span, scope);
    return otherwise
      ? intrinsicFunction(
          "merge",
          [format, otherwise, chosen].map((value) => ({ value })),
          span,
          scope,
        )
      : format;
  }, undefined);
}

function readFormat(node: SyntaxNode, scope: Names, run: Execution): Io["format"] {
  if (node.kind === "star") return "*";
  if (node.kind === "integer") {
    const line = run.labelled.get(Number(node.text));
    if (line?.kind === "format") return text(formatText(line), node);
    return line?.kind === "error" || scope.hasGap(0, Infinity)
      ? "*"
      : scope.fault(node, `no 'format' statement has the label ${node.text}`, "undeclared");
  }
  const format = expression(node, scope);
  if (isUnknown(format) || format.type.category === "character") return format;
  if (format.shape.length > 0 && isNumeric(format.type)) {
    // Hollerith text in an array of numbers.
    return intrinsicFunction(
      "transfer",
      [{ value: format }, { value: folded(characterType(1), [1], [" "], node) }],
      node,
      scope,
    );
  }
  const assigned =
    format.kind === "variable" && format.type.category === "integer" && assignedFormat(format, scope, run);
  return assigned || scope.fault(node, `a format cannot be ${describeValue(format)}`);
}

function findNamelist(node: SyntaxNode, scope: Names): Namelist | undefined {
  const symbol = node.kind === "name" ? scope.find(node.text) : undefined;
  if (symbol?.kind !== "namelist") return undefined;
  for (const { variable } of symbol.members) noteUse(variable, scope);
  return symbol;
}

/** Each specifier by keyword. The first two may go without theirs. */
function controlsOf(statement: SyntaxNode, verb: IoVerb, scope: Names): Map<string, SyntaxNode> {
  const [format, unit] = [statement.field("format"), statement.field("unit")];
  if (format) return new Map([["fmt", format]]);
  const nodes = unit && unit.kind !== "parenthesized" ? [unit] : (unit ?? statement.field("controls")!).children;
  const controls = new Map<string, SyntaxNode>();
  for (const [position, node] of nodes.entries()) {
    const [keyword, value] =
      node.kind === "named" ? [node.first!.text, node.children[1]] : [["unit", "fmt"][position] ?? "", node];
    if (!` ${SPECIFIERS[verb]} `.includes(` ${keyword} `))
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
  const verb = keywordOf(span).replace("print", "write") as IoVerb;
  const specifiers = new Map<string, Expr>();
  const labels: Record<string, number> = {};
  let unit: Expr | undefined;
  let format: Io["format"];
  let namelist: Namelist | undefined;
  for (const [keyword, node] of controlsOf(span, verb, scope)) {
    if (keyword === "unit") {
      unit = readUnit(node, verb, scope);
    } else if (keyword === "fmt" || keyword === "nml") {
      namelist = findNamelist(node, scope);
      if (!namelist && keyword === "fmt") format = readFormat(node, scope, run);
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
  const items = span.fields("item").map((node) => readItem(node, verb, scope));
  const takesItems = specifiers.has("iolength") || ((verb === "read" || verb === "write") && !namelist);
  if (items.length > 0 && !takesItems) scope.fault(span, "this statement takes no list", "syntax");
  return { kind: "io", span, verb, unit, format, namelist, specifiers, labels, items, scope };
}
