/** The `select case`, `select type` and `select rank` constructs. */
import type { Span } from "../../../source/text.ts";
import { ANY_RANK, describeType, isPolymorphic, wholeEntity } from "../../model/index.ts";
import type {
  CaseRange,
  Constant,
  Expr,
  SelectCase,
  SelectRank,
  SelectType,
  Statement,
  Type,
} from "../../model/index.ts";
import type { LineOf } from "../../syntax/lines.ts";
import type * as ast from "../../syntax/nodes.ts";
import { keywordOf } from "../../syntax/units.ts";
import { isCompatible } from "../calls/arguments.ts";
import { compareValues, convert } from "../constants/index.ts";
import { typeFromExpression } from "../declarations/type-specs.ts";
import { constantExpression, constantInteger, expression, notConstant, requireScalar } from "../expressions/index.ts";
import { isUnknown, Names } from "../scope.ts";
import { associateName } from "./constructs.ts";
import type { Execution, Open } from "./execution.ts";

/** A construct that has no cases yet. `addCase` adds one with this body, and returns the scope to read the body in. */
interface Selection {
  readonly construct: SelectCase | SelectType | SelectRank;
  addCase(span: CaseSyntax, body: Statement[]): Names;
}

type CaseSyntax = ast.Case | ast.TypeIs;
/** The one item in the parentheses of the first statement, or else the whole list, which is an error. */
type SelectorSyntax = ast.Argument | ast.Arguments;

const CASES = ["case", "type_is"] as const;

const isDefault = (node: CaseSyntax): boolean => keywordOf(node).endsWith("default");

function caseRange(node: ast.Argument, type: Type, scope: Names): CaseRange[] {
  let valid = true;
  function bound(part: ast.Argument | undefined): Constant | undefined {
    if (!part || type.category === "unknown") return undefined;
    const value = convert(requireScalar(constantExpression(part, scope), scope, type.category), type);
    if (value.kind === "constant") return value;
    notConstant(value, scope);
    valid = false;
    return undefined;
  }
  const low = bound(node.kind === "range" ? node.field("lower") : node);
  const high = node.kind === "range" ? bound(node.field("upper")) : low;
  return valid && (low || high) ? [{ low, high }] : [];
}

function checkOverlaps({ cases }: SelectCase, scope: Names): void {
  const order = (a: Constant | undefined, b: Constant | undefined): number =>
    a && b ? compareValues(a.value, b.value) : -1;
  const ranges = cases.flatMap((each) => each.ranges ?? []).filter(({ low, high }) => order(low, high) <= 0);
  ranges.sort((a, b) => (b.low ? order(a.low, b.low) : 1));
  ranges.forEach(({ low, high }, index) => {
    const limit = low ?? high;
    if (limit && index > 0 && order(low, ranges[index - 1].high) <= 0)
      scope.fault(limit.span, "another case already has this value", "redeclared");
  });
}

function byValue(span: Span, node: SelectorSyntax, scope: Names): Selection {
  const selector = requireScalar(expression(node, scope), scope, "integer", "character", "logical");
  const cases: SelectCase["cases"][number][] = [];
  return {
    construct: { kind: "select-case", span, selector, cases },
    addCase(line, body) {
      const ranges = line.field("arguments")?.children.flatMap((each) => caseRange(each, selector.type, scope));
      cases.push({ span: line, ranges, body });
      return scope;
    },
  };
}

/** Reads `name => selector`, or a selector that is its own name. */
function readSelector(node: SelectorSyntax, scope: Names): [SelectorSyntax, Expr] {
  const [alias, value] = node.kind === "named" ? node.children : [node, node];
  return [
    alias,
    alias.kind === "name"
      ? expression(value, scope)
      : scope.fault(node, "expected a name, or 'name => selector'", "syntax"),
  ];
}

function guardOf(line: CaseSyntax): SelectType["cases"][number]["guard"] {
  if (line.kind === "type_is") return "type";
  return isDefault(line) ? "default" : "class";
}

function byType(span: Span, node: SelectorSyntax, scope: Names): Selection {
  const [alias, selector] = readSelector(node, scope);
  if (!isUnknown(selector) && !isPolymorphic(selector.type))
    scope.fault(node, "the selector of 'select type' must be polymorphic");
  const cases: SelectType["cases"][number][] = [];
  return {
    construct: { kind: "select-type", span, selector, cases },
    addCase(line, body) {
      const guard = guardOf(line);
      const typeNode = line.field("type") ?? line.field("arguments")?.first;
      const type = typeNode ? typeFromExpression(typeNode, scope, guard === "class") : selector.type;
      if (!isCompatible(selector.type, type))
        scope.fault(line, `a ${describeType(selector.type)} is never a ${describeType(type)}`);
      const inner = new Names("construct", "", scope);
      cases.push({ span: line, guard, variable: associateName(alias.text, alias, selector, inner, type), body });
      return inner;
    },
  };
}

function rankOf(line: CaseSyntax, scope: Names): SelectRank["cases"][number]["rank"] {
  const given = line.field("arguments")?.first;
  if (!given) return "default";
  if (given.kind === "star") return "*";
  return Math.min(Math.max(constantInteger(given, scope) ?? 0, 0), 15);
}

function byRank(span: Span, node: SelectorSyntax, scope: Names): Selection {
  const [alias, selector] = readSelector(node, scope);
  if (!isUnknown(selector) && selector.shape !== ANY_RANK)
    scope.fault(node, "the selector of 'select rank' must have an assumed rank");
  const { allocatable = false, pointer = false } = wholeEntity(selector) ?? {};
  const cases: SelectRank["cases"][number][] = [];
  return {
    construct: { kind: "select-rank", span, selector, cases },
    addCase(line, body) {
      const rank = rankOf(line, scope);
      const shape = rank === "default" ? ANY_RANK : new Array<undefined>(rank === "*" ? 1 : rank).fill(undefined);
      const inner = new Names("construct", "", scope);
      const variable = Object.assign(associateName(alias.text, alias, selector, inner, selector.type, shape), {
        allocatable,
        pointer,
      });
      if (rank === "*") variable.form = "assumed-size";
      else if ((allocatable || pointer) && shape.length > 0) variable.form = "deferred";
      cases.push({ span: line, rank, variable, body });
      return inner;
    },
  };
}

/** For each keyword: what starts the construct, and the form of its cases. */
const selections: Readonly<Record<string, { start: typeof byValue; cases: RegExp }>> = {
  selectcase: { start: byValue, cases: /^case/ },
  selecttype: { start: byType, cases: /^(class|type)/ },
  selectrank: { start: byRank, cases: /^rank/ },
};

export function selectConstruct(
  { node, name }: LineOf<"select">,
  body: Statement[],
  run: Execution,
  scope: Names,
): void {
  const { start, cases } = selections[keywordOf(node)];
  const list = node.field("arguments");
  const items = list.children;
  const { construct, addCase } = start(node, items.length === 1 ? items[0] : list, scope);
  const open: Open = { closer: "select", name, construct };
  body.push(construct);
  run.inside(open, node, () => {
    let statements: Statement[] = [];
    let defaults = 0;
    run.readBody(statements, scope);
    if (statements.length > 0)
      scope.fault(
        statements[0].span,
        "expected the first case",
        statements[0].kind === "acc" ? "misplaced-directive" : "syntax",
      );
    for (let line = run.takeDivider(CASES, statements); line; line = run.takeDivider(CASES, statements)) {
      const belongs = cases.test(line.node.text) && (!isDefault(line.node) || ++defaults === 1);
      if (!belongs)
        scope.fault(
          line.node,
          defaults > 1 ? "there is already a default case" : "this case is of another kind of 'select'",
          "syntax",
        );
      statements = [];
      run.readBody(statements, belongs ? addCase(line.node, statements) : scope);
    }
  });
  if (construct.kind === "select-case") checkOverlaps(construct, scope);
  run.requireEnd(open, node, body);
}
