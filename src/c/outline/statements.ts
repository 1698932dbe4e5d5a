/** The loops, branches, jumps and directives in a C function's body. */
import { newLabel, OutlineWriter } from "../../openacc/outline-writer.ts";
import type { Label, Loop, Node } from "../../openacc/outline.ts";
import { Interned } from "../../source/maps.ts";
import type { Span } from "../../source/text.ts";
import type { Expr } from "../model/expressions.ts";
import { canonicalLoop, type IrregularLoop } from "../model/loops.ts";
import type { DirectiveStmt, ForStmt, IfStmt, Stmt, SwitchStmt, WhileStmt } from "../model/statements.ts";
import type { FunctionDefinition } from "../model/symbols.ts";
import { canBeJumpedInto, childrenOf, isExpr } from "../model/walk.ts";
import { ExpressionOutliner } from "./expressions.ts";
import { rangeOf } from "./subscripts.ts";
import type { Symbols } from "./symbols.ts";

const irregularities: Readonly<Record<Exclude<IrregularLoop["part"], "unknown">, string>> = {
  init: "a parallel loop must start by setting its counter",
  counter: "the counter of a parallel loop must be an integer or a pointer",
  condition: "a parallel loop must compare its counter with a bound",
  step: "a parallel loop must step its counter by adding or subtracting an integer",
};

export function outlineBody(definition: FunctionDefinition, symbols: Symbols): Node[] {
  const outliner = new StatementOutliner(definition, symbols);
  return outliner.writer.collect(() => outliner.statement(definition.body));
}

class StatementOutliner {
  readonly writer = new OutlineWriter();
  private readonly expressions: ExpressionOutliner;
  /** The keys are C's labels and `case` statements. */
  private readonly labels = new Interned<object, Label>(newLabel);
  private targets: { break?: Label; continue?: Label } = {};

  constructor(
    private readonly definition: FunctionDefinition,
    private readonly symbols: Symbols,
  ) {
    this.expressions = new ExpressionOutliner(this.writer, symbols, (statement) => this.statement(statement));
  }

  statement(statement: Stmt): void {
    const { writer, expressions, labels } = this;
    switch (statement.kind) {
      case "block":
        return this.block(statement.statements);
      case "expression":
        return expressions.value(statement.expr);
      case "declaration":
        writer.add({ kind: "declaration", variable: this.symbols.variables.of(statement.variable) });
        break;
      case "if":
        return this.conditional(statement);
      case "for":
      case "while":
      case "do":
        return void this.loop(statement);
      case "switch":
        return this.switch(statement);
      case "try":
        this.statement(statement.body);
        return statement.handlers.forEach(({ body }) => writer.branch(() => this.statement(body)));
      case "case":
        return writer.add(labels.of(statement));
      case "label":
        return writer.add(labels.of(statement.label));
      case "goto":
        return this.jump("goto", statement.span, labels.of(statement.label));
      case "computed-goto":
        expressions.value(statement.target);
        for (const label of this.definition.labels) {
          if (label.addressTaken) this.jump("goto", statement.span, labels.of(label));
        }
        return;
      case "break":
      case "continue": {
        const target = this.targets[statement.kind];
        return target && this.jump(statement.kind, statement.span, target);
      }
      case "return":
        if (statement.value) expressions.value(statement.value);
        return this.jump("return", statement.span, undefined);
      case "directive":
        return this.directive(statement);
    }
    for (const part of childrenOf(statement)) if (isExpr(part)) expressions.value(part);
  }

  /** The region of a `declare` runs to the end of its block. */
  private block(statements: readonly Stmt[]): void {
    for (const [index, statement] of statements.entries()) {
      if (statement.kind !== "directive" || statement.directive.name !== "declare") this.statement(statement);
      else
        return this.directive({
          ...statement,
          body: { kind: "block", span: statement.span, statements: statements.slice(index + 1) },
        });
    }
  }

  private jump(verb: string, span: Span, target: Label | undefined): void {
    this.writer.add({ kind: "jump", verb, span, target });
  }

  /** The arms of an `else if` chain become sibling branches, since the chain may be very long. */
  private conditional(first: IfStmt): void {
    this.expressions.value(first.condition);
    let rest: Stmt | undefined = first;
    let isDecided = false;
    const add = (statement: Stmt, isDead: boolean, write: () => void): void =>
      this.writer[isDead && !canBeJumpedInto(statement) ? "deadBranch" : "branch"](write);
    for (; rest?.kind === "if"; rest = rest.otherwise) {
      const arm = rest;
      const truth = truthOf(arm.condition);
      add(arm.then, isDecided || truth === false, () => {
        if (arm !== first) this.expressions.value(arm.condition);
        this.statement(arm.then);
      });
      isDecided ||= truth === true;
    }
    const last = rest;
    if (last) add(last, isDecided, () => this.statement(last));
  }

  private switch({ value, cases, body }: SwitchStmt): void {
    this.expressions.value(value);
    for (const each of cases) this.jump(each.range ? "case" : "default", each.span, this.labels.of(each));
    const end = newLabel();
    this.writer.branch(() => this.within({ ...this.targets, break: end }, body));
    this.writer.add(end);
  }

  private within(targets: typeof this.targets, body: Stmt): void {
    const outer = this.targets;
    this.targets = targets;
    this.statement(body);
    this.targets = outer;
  }

  private loop(statement: ForStmt | WhileStmt): Loop {
    const { writer } = this;
    const control = statement.kind === "for" ? this.control(statement) : this.uncounted("conditional", statement);
    const targets = { break: newLabel(), continue: newLabel() };
    const body = writer.collect(() => {
      this.within(targets, statement.body);
      writer.add(targets.continue);
    });
    const loop: Loop = { kind: "loop", span: statement.span, ...control, body, statements: countIn(statement.body) };
    writer.add(loop);
    writer.add(targets.break);
    return loop;
  }

  private control(statement: ForStmt): Pick<Loop, "form" | "fault" | "range" | "counters" | "controls" | "header"> {
    const { writer, expressions } = this;
    const form = canonicalLoop(statement);
    for (const before of form.kind === "canonical" ? form.setup : statement.init) this.statement(before);
    if (form.kind === "irregular") {
      if (form.part === "unknown") return this.uncounted("unknown", statement);
      return {
        ...this.uncounted("irregular", statement),
        fault: { span: form.span, message: irregularities[form.part] },
      };
    }
    const counter = this.symbols.variables.of(form.counter);
    if (form.declaresCounter) writer.add({ kind: "declaration", variable: counter });
    const repeated = writer.collect(() => {
      expressions.value(form.upper);
      expressions.value(form.step);
    });
    const header = writer.collect(() => {
      expressions.value(form.lower);
      writer.access(counter, statement.init[0].span, "write", true);
    });
    const controls = repeated.flatMap((node) => (node.kind === "access" && node.whole ? node.variable : []));
    return { form: "counted", range: rangeOf(form), counters: [counter], controls, header: header.concat(repeated) };
  }

  private uncounted(form: Loop["form"], statement: ForStmt | WhileStmt): Pick<Loop, "form" | "counters" | "header"> {
    const header = this.writer.collect(() => {
      if (statement.condition) this.expressions.value(statement.condition);
      if (statement.kind === "for" && statement.step) this.expressions.value(statement.step);
    });
    return { form, counters: [], header };
  }

  private directive({ directive, body: statement, misplaced }: DirectiveStmt): void {
    let loop: Loop | undefined;
    const body = this.writer.collect(() => {
      if (statement?.kind === "for" || statement?.kind === "while" || statement?.kind === "do")
        loop = this.loop(statement);
      else if (statement) this.statement(statement);
    });
    this.writer.add({
      kind: "construct",
      directive: this.symbols.directive(directive),
      body,
      loop,
      statement: statement?.kind === "unknown" ? undefined : statement?.span,
      misplaced: misplaced ? "as-statement" : undefined,
    });
  }
}

function countIn(statement: Stmt): number {
  return statement.kind === "block" ? statement.statements.reduce((sum, inner) => sum + countIn(inner), 0) : 1;
}

/**
 * Returns the truth of a condition that is a literal, perhaps converted or negated. Macros and C++ constants have
 * become literals by now.
 */
function truthOf(condition: Expr): boolean | undefined {
  if (condition.kind === "integer") return condition.value !== 0n;
  const keepsTruth = condition.kind === "convert" && !condition.explicit;
  const truth = keepsTruth || condition.kind === "not" ? truthOf(condition.operand) : undefined;
  return truth === undefined || keepsTruth ? truth : !truth;
}
