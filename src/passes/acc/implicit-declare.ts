/**
 * Makes each global that device code uses reach the device. A construct gets the global's address from outside, so that
 * `acc-implicit-data` can map it. A global that a routine uses is marked `acc.declare` instead.
 *
 *     acc.parallel {                            %g = memref.get_global @g
 *       %g = memref.get_global @g        ->     acc.parallel {
 *       memref.load %g[]                          memref.load %g[]
 */
import * as acc from "../../dialects/acc/index.ts";
import { Builder } from "../../ir/builder.ts";
import { Cloner } from "../../ir/clone.ts";
import { loadedAddress } from "../../ir/meaning.ts";
import { spanOf, symbolsOf } from "../../ir/module.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { isPointerLike } from "../../ir/types.ts";
import { isRoutine, offloadRegions } from "../analysis/device-code.ts";
import { sourceName } from "../../source/source-names.ts";
import { addressedSymbol } from "../analysis/variables.ts";
import { definePass } from "../pass.ts";
import { appendOperands } from "../rewrite.ts";

type GlobalOf = (op: Operation) => Operation | undefined;

export const implicitDeclare = definePass("acc-implicit-declare", {
  summary: "Moves the addresses of globals out of compute constructs, and declares the globals that stay in use there.",
  description: `A global variable whose address is moved out is then mapped by \`acc-implicit-data\` like any other. Constants, and
the globals that routines, recipes in use and the initializers of declared globals mention, get \`declare copyin\`.`,
  run(module, { diagnostics }) {
    const symbols = symbolsOf(module);
    const globalOf = (op: Operation): Operation | undefined => {
      const name = addressedSymbol(op);
      const target = name === undefined ? undefined : symbols.get(name);
      return target?.has("global") ? target : undefined;
    };
    const regions = offloadRegions(module);
    for (const region of regions) {
      foldConstantAddresses(region, globalOf);
      hoistAddresses(region, globalOf);
    }

    const pending = new Set([...regions, ...[...symbols.values()].filter((op) => isRoutine(op) || isDeclared(op))]);
    module.walkDialect("acc", (op) => {
      const recipe = acc.isEntryOp(op) && op.fields.recipe !== undefined && symbols.get(op.fields.recipe);
      if (recipe) pending.add(recipe);
    });
    const copyin = acc.DeclareAttr.get({ dataClause: "acc_copyin", implicit: false });
    for (const code of pending) {
      code.walk((op) => {
        const global = globalOf(op);
        if (!global || isDeclared(global)) return;
        global.setAttribute(acc.DECLARE, copyin);
        pending.add(global);
        if (global.fields.constant) return;
        const message = `implicit declare copyin(${sourceName(addressedSymbol(op) ?? "")})`;
        diagnostics.report({ rule: "implicit-declare", severity: "remark", span: spanOf(op), message });
      });
    }
  },
});

function isDeclared(global: Operation): boolean {
  return global.attributes?.has(acc.DECLARE) ?? false;
}

/** Whether a global is a constant with an initializer, so that the device can have its own copy from compile time. */
function isDefinedConstant({ fields, regions, definition: { roles } }: Operation): boolean {
  const hasValue = roles.initializer !== undefined && fields[roles.initializer] !== undefined;
  return fields.constant === true && (hasValue || regions.some(({ blocks }) => blocks.length > 0));
}

/**
 * Whether a constant points, directly or through other constants, to a variable that has no permanent copy on the
 * device.
 */
function leadsToVariable(constant: Operation, globalOf: GlobalOf): boolean {
  const reached = new Set([constant]);
  for (const global of reached) {
    if (!global.fields.constant) return true;
    global.walk((op) => {
      const other = globalOf(op);
      if (other && !isDeclared(other)) reached.add(other);
    });
  }
  return false;
}

/**
 * Replaces a load of a constant pointer or reference with the address that it holds, so that the construct maps that
 * variable.
 */
function foldConstantAddresses(region: Operation, globalOf: GlobalOf): void {
  const loads: [load: Operation, address: Operation, constant: Operation][] = [];
  region.walk((op) => {
    const source = loadedAddress(op)?.definingOp;
    if (!source) return;
    const global = globalOf(source);
    const isPointer = global && isPointerLike(op.result.type) && isDefinedConstant(global) && !isDeclared(global);
    if (isPointer && leadsToVariable(global, globalOf)) loads.push([op, source, global]);
  });
  for (const [load, address, { body }] of loads) {
    const value = body.last?.operands[0];
    if (value?.type !== load.result.type) continue;
    const cloner = new Cloner();
    for (const op of body.ops.slice(0, -1)) Builder.before(load).insert(cloner.op(op));
    load.replaceWith([cloner.lookup(value)]);
    if (!address.result.firstUse) address.erase();
  }
}

/**
 * Moves the addresses of globals out of a construct. Each global keeps one address, so that the construct has one copy
 * of it.
 */
function hoistAddresses(region: Operation, globalOf: GlobalOf): void {
  const hoisted = new Map<string, Value>();
  region.walk((op) => {
    const global = globalOf(op);
    if (!global || isDeclared(global) || (isDefinedConstant(global) && !leadsToVariable(global, globalOf))) return;
    const key = `${op.result.type.id} ${addressedSymbol(op)}`;
    const known = hoisted.get(key);
    if (known) return op.replaceWith([known]);
    Builder.before(region).insert(op);
    hoisted.set(key, region.is(acc.ComputeRegionOp) ? passIn(op.result, region) : op.result);
  });
}

function passIn(value: Value, region: Operation): Value {
  const argument = region.body.addArgument(value.type);
  value.replaceUsesWith(argument);
  appendOperands(region, "inputArgs", [value]);
  return argument;
}
