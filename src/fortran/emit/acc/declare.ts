/** The `declare` directive, in modules and procedures and on allocatables. */
import * as fir from "../../../dialects/fir/index.ts";
import type { Builder } from "../../../ir/builder.ts";
import { nameOf } from "../../../ir/module.ts";
import type { Value } from "../../../ir/operation.ts";
import { allocatingClauses, lastingClauses } from "../../../openacc/clauses.ts";
import { enterDeclared, exitDeclared, type DataReference } from "../../../openacc/emit/index.ts";
import type { Clause, Directive } from "../../../openacc/model.ts";
import * as model from "../../model/index.ts";
import { any, toIndex } from "../arithmetic.ts";
import type { BodyContext } from "../body.ts";
import { Context, type ModuleContext } from "../context.ts";
import * as entities from "../entity.ts";
import { storageGlobal, variableGlobal } from "../globals.ts";
import { buildIf } from "../regions.ts";
import { deferEnd, lookUp } from "../variables.ts";
import { accContext, Source } from "./constructs.ts";
import { plainReference } from "./data.ts";

function hasFollower(cx: Context, { declared, allocatable, pointer }: model.Variable): boolean {
  return !!declared && allocatingClauses.includes(declared.name) && !cx.device && (allocatable || pointer);
}

/** The device copy of a declared allocatable follows its allocation status (OpenACC 2.13.2). */
export function followAllocation(
  cx: Context,
  symbol: model.Variable,
  variable: Value,
  event: "allocate" | "deallocate",
): void {
  if (!hasFollower(cx, symbol)) return;
  (event === "allocate" ? enterDeclared : exitDeclared)(cx.builder, "create", plainReference(variable, symbol.name), {
    implicit: true,
  });
}

/** For a call that may allocate or deallocate its argument: the device copy follows when the scope ends. */
export function followCall(cx: Context, argument: model.Expr, variable: Value): void {
  if (argument.kind !== "variable" || !argument.symbol.allocatable || !hasFollower(cx, argument.symbol)) return;
  const { symbol } = argument;
  const state = (): Value[] => {
    const box = fir.load(cx.builder, variable);
    const size = entities.typeParametersOf(cx, box);
    return [
      toIndex(cx, entities.addressOf(cx, box)),
      ...entities.lowerBoundsOf(cx, box),
      ...entities.extentsOf(cx, box),
      ...size,
    ];
  };
  const [before, old] = [state(), cx.alloca(fir.unwrap(variable.type))];
  fir.store(cx.builder, fir.load(cx.builder, variable), old);
  cx.defer(() =>
    buildIf(
      cx,
      any(
        cx,
        state().map((value, at) => cx.math.compare(value, "/=", before[at])),
      ),
      () => {
        buildIf(cx, entities.isAllocated(cx, old), () => followAllocation(cx, symbol, old, "deallocate"));
        followAllocation(cx, symbol, variable, "allocate");
      },
    ),
  );
}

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
    const type = fir.ref(definition.fields.type as Value["type"]);
    const address = this.builder.value(fir.AddrOfOp, { symbol: nameOf(definition)! }, type);
    return [{ ...plainReference(address, named.name), definition, described: fir.isBoxAddress(type) }];
  }
}

function declareGlobals(module: ModuleContext, directive: Directive<model.Expr>): void {
  module.acc.declareGlobals(directive, (builder) => new GlobalSource(module, builder));
}

export function declareModuleData(module: ModuleContext, { directives }: model.Scope): void {
  for (const directive of directives) if (directive.name === "declare") declareGlobals(module, directive);
}

/** It does nothing. */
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
  for (const variable of locals) if (variable.declared) deferEnd(cx, variable, lookUp(cx, variable));
}
