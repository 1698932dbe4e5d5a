/** The builtin ops, and the symbols of a module. */
import { known } from "../source/invariant.ts";
import { SourceFile, type Span } from "../source/text.ts";
import { Builder } from "./builder.ts";
import { anyType, defineOp, optional, variadic } from "./definition.ts";
import type { Type } from "./entity.ts";
import { Block, type Location, type Operation, type Value } from "./operation.ts";
import { string, symbolDefinition } from "./properties.ts";

export const ModuleOp = defineOp("builtin.module", {
  summary: "Holds functions, globals and other symbols.",
  properties: { sym_name: optional(symbolDefinition), sym_visibility: optional(string) },
  regions: ["body"],
  traits: ["isolated", "symbolTable", "noTerminator", "singleBlock"],
  defaultDialect: "builtin",
  format: "{{$sym_name}} attr-dict-with-keyword $body",
});

export const UnrealizedCastOp = defineOp("builtin.unrealized_conversion_cast", {
  summary: "Lets a value of one dialect's type stand where another's is needed, until a conversion makes them equal.",
  operands: { inputs: variadic(anyType) },
  results: { outputs: variadic(anyType) },
  traits: ["pure"],
  format: "{{$inputs : type($inputs)}} to type($outputs) attr-dict",
});

export function unrealizedCast(builder: Builder, value: Value, type: Type): Value {
  return builder.value(UnrealizedCastOp, { inputs: [value] }, type);
}

export function createModule(location?: Location): Operation {
  const module = new Builder(new Block(), undefined, location).create(ModuleOp, {}, []).untyped;
  module.detach();
  module.regions[0].append();
  return module;
}

const NOWHERE: Span = { source: new SourceFile("<unknown>", ""), start: 0, end: 0 };

/**
 * Returns the span for a diagnostic about an op: its location, or else that of the nearest enclosing op that has one.
 */
export function spanOf(op: Operation<unknown>): Span {
  return op.location ?? op.closest(({ location }) => location !== undefined)?.location ?? NOWHERE;
}

export function nameOf(symbol: Operation): string | undefined {
  const name = symbol.fields.sym_name;
  return typeof name === "string" ? name : undefined;
}

/** The name of an op that must define a symbol. */
export function definedName(symbol: Operation): string {
  return known(nameOf(symbol), "a symbol's name");
}

/** The op itself if it holds symbols, or else the nearest around it that does. */
export function tableOf(op: Operation): Operation {
  const table = op.has("symbolTable") ? op : op.closest((outer) => outer.has("symbolTable"));
  return known(table, "the symbol table around an op");
}

/** A snapshot of the symbols directly inside a module. */
export function symbolsOf(module: Operation): Map<string, Operation> {
  const symbols = new Map<string, Operation>();
  for (let op = module.body.first; op; op = op.next) {
    const name = nameOf(op);
    if (name !== undefined) symbols.set(name, op);
  }
  return symbols;
}
