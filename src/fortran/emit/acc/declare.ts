/** The `declare` directive, in modules and procedures. */
import * as fir from "../../../dialects/fir/index.ts";
import type { Builder } from "../../../ir/builder.ts";
import { lastingClauses } from "../../../openacc/clauses.ts";
import type { DataReference } from "../../../openacc/emit/index.ts";
import type { Clause, Directive } from "../../../openacc/model.ts";
import * as model from "../../model/index.ts";
import type { BodyContext } from "../body.ts";
import { Context, type ModuleContext } from "../context.ts";
import { storageGlobal, variableGlobal } from "../globals.ts";
import { deferDestruction, lookUp } from "../variables.ts";
import { accContext, Source } from "./constructs.ts";
import { plainReference } from "./references.ts";

/** Reads operands outside any procedure, where each is a whole global. */
class GlobalSource extends Source {
  constructor(
    private readonly module: ModuleContext,
    builder: Builder,
  ) {
    super(new Context(module, builder.block, builder.location, builder));
  }

  override data(expr: model.Expr): readonly DataReference[] {
    const named = expr.kind === "common" ? expr.block : model.rootVariable(expr);
    if (!named || (named.kind === "variable" && named.role === "constant")) return [];
    const whole = named.kind === "variable" ? (named.storage?.block ?? named) : named;
    const definition =
      whole.kind === "variable" ? variableGlobal(this.module, whole) : storageGlobal(this.module, whole);
    const type = fir.ref(definition.fields.type);
    const address = this.builder.value(fir.AddrOfOp, { symbol: definition.fields.sym_name }, type);
    return [{ ...plainReference(address, named.name), definition, described: fir.isBoxAddress(type) }];
  }
}

function declareGlobals(module: ModuleContext, directive: Directive<model.Expr>): void {
  module.acc.declareGlobals(directive, (builder) => new GlobalSource(module, builder));
}

export function declareModuleData(module: ModuleContext, { directives }: model.Scope): void {
  for (const directive of directives) if (directive.name === "declare") declareGlobals(module, directive);
}

/** Whether an operand is a local variable in a `link` clause, which has no effect. */
function isLocalLink({ name }: Clause<model.Expr>, expr: model.Expr | undefined): boolean {
  const variable = expr && model.rootVariable(expr);
  return name === "link" && !!variable && !variable.storage && variable.scope.kind !== "module";
}

/** Splits off the common blocks that a procedure declares for the whole program. */
function partition(directive: Directive<model.Expr>): [global: Directive<model.Expr>, local: Directive<model.Expr>] {
  const part = (global: boolean): Directive<model.Expr> => {
    const clauses = directive.clauses.map((clause) => ({
      ...clause,
      arguments: clause.arguments.filter(
        ({ operand }) =>
          (operand?.expr.kind === "common" && lastingClauses.includes(clause.name)) === global &&
          !isLocalLink(clause, operand?.expr),
      ),
    }));
    return { ...directive, clauses: clauses.filter((clause) => clause.arguments.length > 0) };
  };
  return [part(true), part(false)];
}

/** Starts the data region of a procedure or a block. Its declared `locals` are deallocated before the region ends. */
export function emitDeclareDirectives(cx: BodyContext, scope: model.Scope, locals: readonly model.Variable[]): void {
  const [first, ...rest] = scope.directives.filter(({ name }) => name === "declare");
  if (!first) return;
  const [global, local] = partition({ ...first, clauses: [first, ...rest].flatMap(({ clauses }) => clauses) });
  declareGlobals(cx.unit, global);
  cx.defer(accContext(cx).emitter.declare(local));
  for (const variable of locals) if (variable.declared) deferDestruction(cx, variable, lookUp(cx, variable));
}
