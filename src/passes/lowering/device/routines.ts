/**
 * Gives routines their device versions, and moves those into the device module.
 *
 *     acc.routine @r func(@f) vector          gpu.module @acc_gpu_module {
 *     func.func @f() { ... }           ->       gpu.func @f() attributes {acc.specialized_routine = ...} { ... }
 */
import * as acc from "../../../dialects/acc/index.ts";
import type { DeviceType, ParLevel } from "../../../dialects/acc/index.ts";
import * as func from "../../../dialects/func.ts";
import * as gpu from "../../../dialects/gpu.ts";
import * as scf from "../../../dialects/scf.ts";
import { Builder } from "../../../ir/builder.ts";
import { Cloner } from "../../../ir/clone.ts";
import { nameOf, symbolsOf } from "../../../ir/module.ts";
import { Block, typesOf, type Operation } from "../../../ir/operation.ts";
import { index } from "../../../ir/types.ts";
import { declarationOf } from "../../../hosts/symbols.ts";
import { DEVICE_SUFFIX } from "../../../source/source-names.ts";
import { stripHostDirectives } from "../../acc/specialize-for-device.ts";
import { boundName, deviceTypeOption, routinesOf, type Routine } from "../../analysis/device-code.ts";
import { referencedSymbol } from "../../analysis/variables.ts";
import { definePass } from "../../pass.ts";
import { inlineRegion, opsWithin, replaceOp } from "../../rewrite.ts";
import { dimOfLevel, Levels } from "../schedule/levels.ts";
import { deviceModuleOf, importSymbols } from "./module.ts";

export const routineLowering = definePass("acc-routine-lowering", {
  summary:
    "Copies each routine that the module defines, as a function marked `acc.specialized_routine` with its level.",
  description: `Each \`acc.routine\` then names its own copy, whose body is an \`acc.compute_region\` as wide as the level. A routine that is
bound to another name on the device gets none.`,
  options: {
    "device-type": deviceTypeOption,
    plain: {
      summary:
        "make one copy of a function, without a region and without its data and compute directives, as a build does",
      initial: false,
    },
  },
  run(module, { options }) {
    const levels = new Levels(options["device-type"], symbolsOf(module));
    if (options.plain) copyFunctions(levels);
    else copyForEachRoutine(module, levels);
  },
});

function isBoundAway(procedure: Operation, routines: readonly Routine[], device: DeviceType): boolean {
  return (boundName(routines, device) ?? nameOf(procedure)) !== nameOf(procedure);
}

function specialize(procedure: Operation, sym_name: string, routine: Routine, level: ParLevel): Operation {
  const copy = new Cloner().op(procedure);
  copy.set({ sym_name });
  copy.attributes?.delete(acc.ROUTINE_INFO);
  const specialized = { routine: routine.fields.sym_name, level, funcName: nameOf(procedure) ?? "" };
  copy.setAttribute(acc.SPECIALIZED_ROUTINE, acc.SpecializedRoutineAttr.get(specialized));
  return copy;
}

function copyFunctions(levels: Levels): void {
  for (const [name, procedure] of levels.symbols) {
    const routines = procedure.has("function") && procedure.body ? routinesOf(procedure, levels.symbols) : [];
    if (routines.length === 0 || isBoundAway(procedure, routines, levels.device)) continue;
    const copy = specialize(procedure, name + DEVICE_SUFFIX, routines[0], levels.routineLevel(procedure));
    Builder.after(procedure).insert(copy);
    stripHostDirectives(copy);
  }
}

function copyForEachRoutine(module: Operation, levels: Levels): void {
  const taken = new Set(levels.symbols.keys());
  for (const routine of module.body.ops.filter((op) => op.is(acc.RoutineOp))) {
    const procedure = levels.symbols.get(routine.fields.func_name[0]);
    if (!procedure?.has("function") || !procedure.body || isBoundAway(procedure, [routine], levels.device)) continue;
    if (acc.isSpecializedRoutine(procedure)) continue;
    let count = 0;
    while (taken.has(`${nameOf(procedure)}_${count}`)) count++;
    const name = `${nameOf(procedure)}_${count}`;
    taken.add(name);
    const level = levels.levelOf([routine]);
    const copy = specialize(procedure, name, routine, level);
    routine.set({ func_name: [name] });
    module.body.insert(routine);
    module.body.insert(copy);
    wrapBody(copy, level);
  }
}

/**
 * Moves all of a function's code into an `acc.compute_region`. A function that never returns, or returns from inside an
 * op, is left as it is.
 */
function wrapBody(procedure: Operation, level: ParLevel): void {
  const [whole] = procedure.regions;
  const returns = opsWithin(procedure, (op) => op.has("return"));
  if (returns.length === 0 || returns.some(({ parent }) => parent !== procedure)) return;
  const [{ definition: returning, operands: returned, uses, fields }] = returns;
  const resultField = uses[0]?.field;
  const types = typesOf(returned);
  for (const op of returns) replaceOp(op, scf.YieldOp, { results: op.operands });

  const parameters = procedure.body.arguments.splice(0);
  const entry = new Block(typesOf(parameters));
  const builder = new Builder(entry, undefined, procedure.location);
  const launchArgs = [builder.value(acc.ParWidthOp, { par_dim: dimOfLevel(level) })];
  const region = builder.create(
    acc.ComputeRegionOp,
    { launchArgs, inputArgs: entry.arguments, origin: acc.RoutineOp.name },
    types,
  );
  builder.fill(region.regions[0], [index, ...typesOf(parameters)], ([, ...inputs]) => {
    parameters.forEach((parameter, at) => parameter.replaceUsesWith(inputs[at]));
    const holder = builder.create(scf.ExecuteRegionOp, {}, types);
    holder.regions[0].take(whole);
    builder.create(acc.YieldOp, { operands: holder.results });
    inlineRegion(holder);
  });
  const results = Array.isArray(fields[resultField]) ? region.results : region.result;
  builder.create(returning, resultField === undefined ? {} : { [resultField]: results });
  whole.append(entry);
}

export const routineToGpuFunc = definePass("acc-routine-to-gpu-func", {
  summary: "Moves the device versions of routines into the device module, under their own names.",
  description: `A \`func.func\` becomes a \`gpu.func\`, unless other code there calls it, since the calls of a host dialect cannot name one.
What they refer to is declared there, or copied if it is a global, and so is a routine without a body. The \`acc.routine\` of
one that is bound to another name goes, and so does the host's version of a \`nohost\` routine that nothing uses.`,
  options: {
    "device-type": deviceTypeOption,
    plain: { summary: "only move the functions, and leave them in their dialect, as a build does", initial: false },
  },
  run(module, { options }) {
    const moved = new Map<string, Operation>();
    const named = new Set<string>();
    for (const routine of module.body.ops) {
      const specialized = routine.attributes?.get(acc.SPECIALIZED_ROUTINE)?.as(acc.SpecializedRoutineAttr);
      if (!specialized) continue;
      moved.set(nameOf(routine) ?? "", routine);
      // One function may have several versions, of which only the first can have its name.
      if (!named.has(specialized.funcName)) routine.set({ sym_name: specialized.funcName });
      named.add(specialized.funcName);
    }
    const table = moved.size > 0 ? deviceModuleOf(module) : undefined;
    for (const routine of moved.values()) table?.body.insert(routine);
    if (!options.plain) updateRoutineOps(module, moved, options["device-type"]);
    if (moved.size === 0) return;
    importSymbols(module);
    if (!options.plain) makeGpuFunctions(deviceModuleOf(module), moved.values());
  },
});

function namesUsedIn(ops: readonly Operation[]): Set<string | undefined> {
  const names = new Set<string | undefined>();
  for (const root of ops)
    root.walk((op) => {
      names.add(referencedSymbol(op));
    });
  return names;
}

/** Updates the `acc.routine` ops. `moved` holds the device versions, keyed by the names that they had. */
function updateRoutineOps(module: Operation, moved: ReadonlyMap<string, Operation>, device: DeviceType): void {
  const symbols = symbolsOf(module);
  const used = namesUsedIn(module.body.ops.filter((op) => !op.is(gpu.ModuleOp)));
  for (const routine of module.body.ops.filter((op) => op.is(acc.RoutineOp))) {
    const [name] = routine.fields.func_name;
    const [version, host] = [moved.get(name), symbols.get(name)];
    if (version) {
      const own = nameOf(version) ?? name;
      routine.set({ func_name: [nameOf(deviceModuleOf(module)) ?? "", own] });
      if (routine.fields.nohost && !used.has(own)) symbols.get(own)?.erase();
    } else if (host && isBoundAway(host, [routine], device)) {
      const others = routinesOf(host, symbols).filter((other) => other !== routine && other.block);
      const names = others.map(({ fields }) => fields.sym_name);
      if (names.length > 0) host.setAttribute(acc.ROUTINE_INFO, acc.RoutineInfoAttr.get(names));
      else host.attributes?.delete(acc.ROUTINE_INFO);
      routine.erase();
    } else if (host?.has("function") && !host.body && !symbolsOf(deviceModuleOf(module)).has(name)) {
      deviceModuleOf(module).body.insert(declarationOf(host));
    }
  }
}

function makeGpuFunctions(device: Operation, versions: Iterable<Operation>): void {
  const called = namesUsedIn([device]);
  for (const version of versions) {
    if (!version.is(func.FuncOp) || called.has(nameOf(version))) continue;
    const { sym_name, function_type, arg_attrs, res_attrs } = version.fields;
    for (const op of version.collect(func.ReturnOp)) replaceOp(op, gpu.ReturnOp, { operands: op.operands });
    replaceOp(version, gpu.FuncOp, { sym_name, function_type, arg_attrs, res_attrs });
  }
}
