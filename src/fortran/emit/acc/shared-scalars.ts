/**
 * Scalars that an internal procedure sets, when a compute construct calls it.
 *
 * A variable that the procedure uses counts as used by the construct, so a scalar in no clause would be `firstprivate`,
 * and its result would be lost. Such a scalar is copied instead, provided that threads cannot be using it as a
 * temporary. That holds in `serial`, and wherever only `atomic` constructs and accumulations read it. An accumulation
 * gets a reduction.
 */
import type { ReductionOperator } from "../../../dialects/acc/attributes.ts";
import { directives } from "../../../openacc/directives.ts";
import type { Implied } from "../../../openacc/emit/index.ts";
import type { Clause, Directive } from "../../../openacc/model.ts";
import * as model from "../../model/index.ts";
import { accumulationIn, extremumIn } from "../../outline/expressions.ts";
import type { Context } from "../context.ts";
import { emitDataReferences } from "./data.ts";

/** What some code does with whole variables. An accumulation is neither a read nor a write. */
class Uses {
  readonly written = new Set<model.Variable>();
  readonly read = new Set<model.Variable>();
  readonly accumulated = new Map<model.Variable, Set<ReductionOperator>>();

  /**
   * Records the uses in a body. `reduces` says whether an accumulation here can become a reduction, and `loopsReduce`
   * whether one inside a loop directive can.
   */
  add(body: model.Body, reduces: boolean, loopsReduce: boolean, isAtomic = false): this {
    model.walkStatements(body, (statement) => {
      if (reduces && !isAtomic && this.addExtremum(statement)) return false;
      if (statement.kind !== "acc") return this.addStatement(statement, reduces && !isAtomic, isAtomic);
      const isLoop = directives[statement.directive.name].appliesTo === "loop";
      this.add(statement.body, isLoop ? loopsReduce : reduces, loopsReduce, statement.atomic !== undefined);
      return false;
    });
    return this;
  }

  changes(variable: model.Variable): boolean {
    return this.written.has(variable) || this.accumulated.has(variable);
  }

  /** Records the statement if it has the form `if (x > m) m = x`, and returns whether it does. */
  private addExtremum(statement: model.Statement): boolean {
    const [branch, otherwise] = statement.kind === "if" ? statement.branches : [];
    const [update, next] = branch?.body ?? [];
    if (!branch?.condition || otherwise || next || update?.kind !== "assignment") return false;
    const { target, value } = update;
    const operator = extremumIn(branch.condition, target, value);
    if (!operator || target.kind !== "variable") return false;
    this.accumulate(target.symbol, operator);
    this.addStatement({ kind: "unknown", span: update.span, operands: [value] }, false, false);
    return true;
  }

  private accumulate(variable: model.Variable, operator: ReductionOperator): void {
    this.accumulated.set(variable, new Set(this.accumulated.get(variable)).add(operator));
  }

  private addStatement(statement: model.Statement, reduces: boolean, isAtomic: boolean): void {
    const target =
      statement.kind === "assignment" && statement.target.kind === "variable" ? statement.target : undefined;
    const operator =
      statement.kind === "assignment" && reduces ? accumulationIn(statement.target, statement.value) : undefined;
    let spared = operator && target?.symbol;
    if (spared && operator) this.accumulate(spared, operator);
    else if (target) this.written.add(target.symbol);
    if (statement.kind === "call") this.addCall(statement);
    for (const root of model.expressionsOf(statement)) {
      model.walkExpression(root, (expr) => {
        if (expr.kind === "call") this.addCall(expr);
        if (expr.kind !== "variable" || expr === target || isAtomic) return;
        if (expr.symbol === spared) spared = undefined;
        else this.read.add(expr.symbol);
      });
    }
  }

  private addCall({ args, signature }: model.Invocation): void {
    args.forEach((argument, at) => {
      const dummy = signature?.dummies[at];
      if (argument?.kind === "variable" && dummy?.intent !== "in" && !dummy?.value) this.written.add(argument.symbol);
    });
  }
}

function inClauses(statement: model.Acc): Set<model.Variable | undefined> {
  const named = new Set<model.Variable | undefined>();
  model.walkStatements([statement], (each) => {
    for (const clause of each.kind === "acc" ? each.directive.clauses : []) {
      for (const { kind, operand } of clause.arguments) {
        if (kind === "variable" && operand) named.add(model.rootVariable(operand.expr));
      }
    }
  });
  return named;
}

function isPlainScalar({ form, pointer, allocatable, type }: model.Variable): boolean {
  return form === "scalar" && !pointer && !allocatable && "kind" in type && type.category !== "character";
}

/** The internal procedures that a construct calls outside its loop constructs, where every gang runs them. */
function runOutsideLoops(construct: model.Acc): model.ProgramUnit[] {
  const outside: model.Statement[] = [];
  model.walkStatements([construct], (statement) => {
    if (statement.kind === "acc") return directives[statement.directive.name].appliesTo !== "loop";
    outside.push(statement);
    return true;
  });
  const named = outside.flatMap((statement) => model.expressionsOf(statement));
  return model.internalProceduresRunBy([{ kind: "unknown", span: construct.span, operands: named }]);
}

/** The scalars to copy, each with its reduction's operator if it has one. */
type Results = ReadonlyMap<model.Variable, ReductionOperator | undefined>;

function findResults(construct: model.Acc): Results {
  const results = new Map<model.Variable, ReductionOperator | undefined>();
  const { compute } = directives[construct.directive.name];
  const units = compute === "parallel" || compute === "serial" ? model.internalProceduresRunBy(construct.body) : [];
  if (units.length === 0) return results;
  const redundant = runOutsideLoops(construct);
  const uses = new Uses();
  for (const unit of units) uses.add(unit.body, !redundant.includes(unit), false);
  const named = inClauses(construct);
  const borrowed = new Set(units.flatMap(({ scope }) => [...scope.borrowed]));
  const candidates = [...borrowed].filter((each) => isPlainScalar(each) && uses.changes(each) && !named.has(each));
  uses.add([construct], false, true);
  for (const variable of candidates) {
    const [operator, ...others] = uses.accumulated.get(variable) ?? [];
    const isMixed = others.length > 0 || (operator !== undefined && uses.written.has(variable));
    if (compute === "serial") results.set(variable, undefined);
    else if (!uses.read.has(variable) && !isMixed) results.set(variable, operator);
  }
  return results;
}

const found = new WeakMap<model.Acc, Results>();

function resultsOf(construct: model.Acc): Results {
  const results = found.get(construct) ?? findResults(construct);
  found.set(construct, results);
  return results;
}

export function sharedScalars(cx: Context, construct: model.Acc): Implied[] {
  const results = cx.device ? [] : [...resultsOf(construct)];
  return results.flatMap(([variable, operator]) => {
    const message = `'${variable.name}' is accumulated by a procedure that this construct calls, so it gets a reduction`;
    if (operator) cx.unit.diagnostics.extension(construct.directive.span, message);
    return emitDataReferences(cx, model.variableRef(variable));
  });
}

/** Returns the directive of a loop in a compute construct, with a `reduction` clause for each accumulated scalar. */
export function withImpliedReductions({ directive }: model.Acc, construct: model.Acc): Directive<model.Expr> {
  const { span } = directive;
  const clauses = [...resultsOf(construct)].flatMap(([variable, operator]): Clause<model.Expr>[] => {
    const argument = {
      span,
      kind: "variable",
      operand: { expr: model.variableRef(variable, span), type: "unknown" },
    } as const;
    return operator
      ? [{ name: "reduction", span, devices: ["none"], modifiers: [], operator, arguments: [argument] }]
      : [];
  });
  return clauses.length > 0 ? { ...directive, clauses: [...directive.clauses, ...clauses] } : directive;
}
