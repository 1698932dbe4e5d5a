/** Emits what a symbol's definition needs: a function's body, or the symbols that a variable's value names. */
import * as cir from "../../dialects/cir/index.ts";
import { unit as unitAttribute, type NamedAttribute } from "../../ir/attributes.ts";
import { Builder } from "../../ir/builder.ts";
import { Block, type Value } from "../../ir/operation.ts";
import { known } from "../../source/invariant.ts";
import type { FunctionDefinition, FunctionSymbol, Variable } from "../model/symbols.ts";
import { RESTRICT } from "../model/types.ts";
import { emitStatements } from "./blocks.ts";
import { entryPoints } from "./entry-points.ts";
import { FunctionEmitter } from "./function.ts";
import { isIndirect } from "./types.ts";
import type { GlobalSymbol, UnitEmitter } from "./unit.ts";

export function emitDefinition(unit: UnitEmitter, symbol: GlobalSymbol): void {
  if (symbol.alias !== undefined) return unit.requireNamed(symbol.alias);
  if (symbol.kind === "function") return emitBody(unit, symbol, known(symbol.definition, "a function's body"));
  for (const { value } of known(symbol.data, "a variable's data")) {
    const target = value.kind === "address" ? value.target : undefined;
    if (target?.kind === "function" || target?.kind === "variable") unit.exposedOp(target);
  }
}

function offerThis(f: FunctionEmitter, variable: Variable | undefined): void {
  const address = variable?.artificial && variable.name === "this" ? f.addressOf(variable) : undefined;
  const { last } = f.builder.block;
  if (!variable || !address || !last) return;
  let value: Value | undefined;
  const load = (): Value => {
    value ??= Builder.after(last).value(cir.LoadOp, { addr: address });
    return value;
  };
  f.ownThis = { variable, address, load };
}

function emitBody(unit: UnitEmitter, symbol: FunctionSymbol, definition: FunctionDefinition): void {
  const op = unit.symbolOp(symbol).cast(cir.FuncOp);
  const { parameters, body, span } = definition;
  const { inputs, result } = op.fields.function_type.cast(cir.FunctionType);
  const entry = op.regions[0].append(new Block(inputs));
  const builder = new Builder(entry, undefined, symbol.span);
  const f = new FunctionEmitter(unit, builder, entryPoints, symbol);
  const hidden = inputs.length - parameters.length;
  if (hidden > 0) f.resultAddress = entry.arguments[0];

  const noalias: NamedAttribute[] = [["llvm.noalias", unitAttribute]];
  const attributes = inputs.map((_, at) => ((parameters[at - hidden]?.type.qualifiers ?? 0) & RESTRICT ? noalias : []));
  if (attributes.includes(noalias)) op.set({ arg_attrs: attributes });

  parameters.forEach((parameter, at) => {
    const value = entry.arguments[hidden + at];
    if (isIndirect(parameter.type)) return f.bind(parameter, value);
    const addr = f.declare(parameter, true);
    f.at(parameter).create(cir.StoreOp, { value: f.fit(value, cir.targetOf(addr.type)), addr });
  });
  offerThis(f, parameters[0]);
  emitStatements(f, body.statements);
  builder.location = { source: span.source, start: span.end - 1, end: span.end };
  f.close(() => {
    const input = result && (f.resultAddress ?? cir.constant(builder, cir.zero(result), result));
    builder.create(cir.ReturnOp, { input });
  });
}
