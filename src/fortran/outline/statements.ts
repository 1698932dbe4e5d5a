/** The loops, branches, jumps and directives in a Fortran unit's body. */
import { newLabel, OutlineWriter } from "../../openacc/outline-writer.ts";
import type * as outline from "../../openacc/outline.ts";
import { Interned } from "../../source/maps.ts";
import type { Span } from "../../source/text.ts";
import { bodiesOf, branchTargets, expressionsOf, isLoop, rootVariable } from "../model/index.ts";
import type {
  Acc,
  Body,
  Expr,
  Forall,
  If,
  Loop,
  LoopControl,
  ProgramUnit,
  Scope,
  Statement,
  Variable,
} from "../model/index.ts";
import { ExpressionOutliner } from "./expressions.ts";
import { rangeOf } from "./subscripts.ts";
import type { Symbols } from "./symbols.ts";

export function outlineBody(unit: ProgramUnit, symbols: Symbols): outline.Node[] {
  const outliner = new StatementOutliner(symbols);
  return outliner.writer.collect(() => {
    outliner.specification(unit.scope);
    outliner.body(unit.body);
  });
}

const LOOP_FORMS = {
  do: "counted",
  "do-while": "conditional",
  "do-concurrent": "concurrent",
  forall: "concurrent",
} as const;

function controlsOf(loop: Loop | Forall): readonly LoopControl[] {
  if (loop.kind === "do-while") return [];
  return loop.kind === "do" ? [loop] : loop.controls;
}

class StatementOutliner {
  readonly writer = new OutlineWriter();
  private readonly expressions: ExpressionOutliner;
  /** The places that jumps go to, by statement label, or by the construct whose end they are. */
  private readonly labels = new Interned<number | Statement, outline.Label>(newLabel);
  private readonly cycles = new Interned<Statement, outline.Label>(newLabel);

  constructor(private readonly symbols: Symbols) {
    this.expressions = new ExpressionOutliner(this.writer, symbols);
  }

  specification(scope: Scope): void {
    for (const variable of scope.variables) {
      if (variable.saved || scope.kind === "block") this.expressions.declare(variable);
    }
    for (const directive of this.symbols.directivesIn(scope)) {
      if (directive.name !== "routine") this.writer.add({ kind: "construct", directive, body: [] });
    }
  }

  body(body: Body): void {
    for (const statement of body) {
      this.statement(statement);
      for (const label of branchTargets(statement)) this.jump("goto", statement.span, this.labels.of(label));
      const end = this.labels.get(statement);
      if (end) this.writer.add(end);
    }
  }

  private statement(statement: Statement): void {
    const { writer, expressions } = this;
    switch (statement.kind) {
      case "assignment":
        return expressions.assign(statement.target, statement.value);
      case "call":
      case "defined-assignment":
        return expressions.call(statement, statement.span);
      case "do":
      case "do-while":
      case "do-concurrent":
      case "forall":
        return this.loop(statement);
      case "acc":
        return this.directive(statement);
      case "label":
        return writer.add(this.labels.of(statement.label));
      case "exit":
        return this.jump("exit", statement.span, this.labels.of(statement.construct));
      case "cycle":
        return this.jump("cycle", statement.span, this.cycles.of(statement.construct));
      case "return":
        return this.jump("return", statement.span, undefined);
      case "block":
        this.specification(statement.scope);
        return this.body(statement.body);
      case "associate":
        for (const { variable, value } of statement.bindings) this.associate(variable, value);
        return this.body(statement.body);
      case "if":
        return this.conditional(statement);
      case "select-type":
      case "select-rank":
        for (const { variable } of statement.cases) this.associate(variable, statement.selector);
        break;
      default: {
        const reads =
          "branches" in statement || "cases" in statement || (statement.kind === "io" && statement.verb === "write");
        for (const expr of expressionsOf(statement)) expressions.use(expr, reads ? "read" : "escape");
      }
    }
    for (const body of bodiesOf(statement)) writer.branch(() => this.body(body));
  }

  private conditional({ branches }: If): void {
    for (const { condition } of branches) if (condition) this.expressions.use(condition, "read");
    let isDecided = false;
    for (const { condition, body } of branches) {
      const truth = condition && truthOf(condition);
      this.writer[isDecided || truth === false ? "deadBranch" : "branch"](() => this.body(body));
      isDecided ||= truth === true;
    }
  }

  private jump(verb: string, span: Span, target: outline.Label | undefined): void {
    this.writer.add({ kind: "jump", verb, span, target });
  }

  private associate(name: Variable, selector: Expr): void {
    const root = rootVariable(selector);
    if (root) this.symbols.aliases.set(name, root);
    this.expressions.use(selector, "escape");
    this.expressions.declare(name);
  }

  private loop(statement: Loop | Forall): void {
    const { writer, expressions } = this;
    const { kind, span } = statement;
    const counters = controlsOf(statement).map(({ variable }) => this.symbols.variables.of(variable));
    const header = writer.collect(() => {
      for (const expr of expressionsOf(statement)) expressions.use(expr);
      for (const counter of counters) writer.access(counter, span, "write", true);
    });
    const body = writer.collect(() => {
      if (kind === "do-concurrent") for (const { variable } of statement.locals) expressions.declare(variable);
      this.body(statement.body);
      const next = this.cycles.get(statement);
      if (next) writer.add(next);
    });
    const form = LOOP_FORMS[kind];
    const statements = statement.body.filter((inner) => inner.kind !== "label").length;
    const range = kind === "do" ? rangeOf(statement) : undefined;
    writer.add({ kind: "loop", span, form, range, counters, header, body, statements });
  }

  private directive({ directive, body: statements }: Acc): void {
    const body = this.writer.collect(() => this.body(statements));
    const first = statements.find(({ kind }) => kind !== "label");
    this.writer.add({
      kind: "construct",
      directive: this.symbols.directive(directive),
      body,
      misplaced: directive.name === "routine" || directive.name === "declare" ? "too-late" : undefined,
      loop: first && isLoop(first) ? body.find((node) => node.kind === "loop") : undefined,
      statement: first?.kind === "unknown" ? undefined : first?.span,
    });
  }
}

/** The value of a condition, if constants decide it. */
function truthOf(condition: Expr): boolean | undefined {
  if (condition.kind === "constant") return Boolean(condition.value);
  if (condition.kind === "unary" && condition.operator === "()") return truthOf(condition.operand);
  if (condition.kind !== "binary" || (condition.operator !== ".and." && condition.operator !== ".or."))
    return undefined;
  const deciding = condition.operator === ".or.";
  let rest: Expr = condition;
  for (; rest.kind === "binary" && rest.operator === condition.operator; rest = rest.left)
    if (truthOf(rest.right) === deciding) return deciding;
  return rest.kind === "constant" && truthOf(rest) === deciding ? deciding : undefined;
}
