/**
 * Two passes over the values that an offload region takes from outside. One checks them, and the other makes them fewer.
 *
 *     %c = arith.constant 1                  acc.serial {
 *     acc.serial {                    ->       %c = arith.constant 1
 *       func.call @use(%c)                     func.call @use(%c)
 */
import * as acc from "../../dialects/acc/index.ts";
import * as gpu from "../../dialects/gpu.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { Builder } from "../../ir/builder.ts";
import { Cloner } from "../../ir/clone.ts";
import type { Type } from "../../ir/entity.ts";
import { spanOf, symbolsOf, tableOf } from "../../ir/module.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { typeText } from "../../ir/print/entities.ts";
import { MemRefType } from "../../ir/types.ts";
import type { Note } from "../../source/diagnostic.ts";
import { decode } from "../../source/text.ts";
import { deviceTypeOption, isRoutine } from "../analysis/device-code.ts";
import {
  addressedSymbol,
  enclosingValues,
  isVariable,
  referencedSymbol,
  usesFromOutside,
} from "../analysis/variables.ts";
import { definePass } from "../pass.ts";

type Symbols = ReadonlyMap<string, Operation>;

function regionsIn(root: Operation): Operation[] {
  const regions: Operation[] = [];
  root.walk((op) => {
    if (acc.isComputeOp(op) || op.is(acc.ComputeRegionOp) || op.is(gpu.LaunchOp)) regions.push(op);
  });
  return regions;
}

function isDeviceMemory(type: Type): boolean {
  return type.as(MemRefType)?.attributes?.some((space) => space.is(gpu.AddressSpaceAttr)) ?? false;
}

/** Whether the device has its own version of the symbol that an op names. */
function namesDeviceSymbol(op: Operation, symbols: Symbols): boolean {
  const name = referencedSymbol(op) ?? "";
  const symbol = symbols.get(name);
  if (symbol?.has("function")) return isRoutine(symbol) || llvm.declaresIntrinsic(symbol);
  return symbol?.attributes?.has(acc.DECLARE) === true || op.results.some(({ type }) => isDeviceMemory(type));
}

/**
 * Whether a value may be live into a region. A variable must come through a data clause, lie in device memory, or be
 * used only by `private`.
 */
function isLegalLiveIn(value: Value, users: readonly Operation[]): boolean {
  if (!isVariable(value) || users.every(({ definition }) => definition === acc.entryOps.private)) return true;
  return enclosingValues(value).some(
    ({ definingOp, type }) => acc.isEntryOp(definingOp) || definingOp?.is(acc.MapInfoOp) || isDeviceMemory(type),
  );
}

interface Fault {
  readonly message: string;
  readonly notes?: readonly Note[];
}

function faultsOf(region: Operation, symbols: Symbols): Fault[] {
  const notes: Note[] = [];
  for (const [value, uses] of usesFromOutside(region)) {
    const users = uses.map(({ owner }) => owner);
    if (isLegalLiveIn(value, users)) continue;
    notes.push({ span: spanOf(value.definingOp ?? region), message: `value of type '${typeText(value.type)}'` });
  }
  const names: string[] = [];
  region.walk((op) => {
    const name = referencedSymbol(op);
    if (name !== undefined && !namesDeviceSymbol(op, symbols)) names.push(decode(name));
  });
  const faults: Fault[] = [];
  if (notes.length > 0) faults.push({ message: `${notes.length} illegal live-in value(s)`, notes });
  if (names.length > 0) faults.push({ message: `illegal symbol(s): ${names.join(", ")}` });
  return faults;
}

export const offloadTargetVerifier = definePass("offload-target-verifier", {
  summary: "Reports the host's variables and symbols that a compute construct or a `gpu.launch` uses.",
  description: "A construct for `host` or `multicore` may use them all.",
  local: true,
  options: {
    "device-type": deviceTypeOption,
    "soft-check": {
      summary: "give warnings in place of errors, and a remark for a region that passes",
      initial: false,
    },
  },
  run(root, { options, diagnostics }) {
    const symbols = symbolsOf(tableOf(root));
    const sharesMemory = ["host", "multicore"].includes(options["device-type"]);
    const severity = options["soft-check"] ? "warning" : "error";
    for (const region of regionsIn(root)) {
      const about = { rule: "offload-target", span: spanOf(region) } as const;
      const faults = sharesMemory && !region.is(gpu.LaunchOp) ? [] : faultsOf(region, symbols);
      for (const { message, notes } of faults)
        diagnostics.report({ ...about, severity, message: `offload target verifier: ${message}`, notes });
      if (faults.length === 0 && options["soft-check"])
        diagnostics.report({ ...about, severity: "remark", message: "offload target verifier: passed validity check" });
    }
  },
});

/** Whether a value is better computed again on the device: a constant, bounds, or a view of a global that the device has. */
function isRecomputable(value: Value, symbols: Symbols): boolean {
  const chain = enclosingValues(value).map(({ definingOp }) => definingOp);
  const origin = chain.at(-1);
  const isPlain = (op: Operation | undefined): boolean =>
    op !== undefined && op.regions.length === 0 && !acc.isEntryOp(op) && op.definition.roles.reads === undefined;
  if (!origin?.has("pure") || !chain.every(isPlain)) return false;
  const name = addressedSymbol(origin);
  if (name === undefined) return origin.is(acc.BoundsOp) || !origin.firstOperand;
  return namesDeviceSymbol(origin, symbols) || symbols.get(name)?.fields.constant === true;
}

/**
 * Clones the recomputable live-in values into a region, which makes their operands live-in. Returns whether there were
 * any.
 */
function rematerializeLiveIns(region: Operation, symbols: Symbols): boolean {
  const builder = Builder.atStart(region.body, region.location);
  let changed = false;
  for (const [value, uses] of usesFromOutside(region)) {
    const op = value.definingOp;
    if (!op || !isRecomputable(value, symbols)) continue;
    const cloner = new Cloner();
    builder.insert(cloner.op(op));
    for (const use of uses) use.set(cloner.lookup(value));
    if (op.results.every(({ firstUse }) => !firstUse)) op.erase();
    changed = true;
  }
  return changed;
}

export const offloadLiveInValues = definePass("offload-livein-value-canonicalization", {
  summary: "Moves or copies into an offload region the constants, bounds and addresses of device globals that it uses.",
  local: true,
  run(root) {
    const symbols = symbolsOf(tableOf(root));
    for (const region of regionsIn(root)) {
      let changed = region.body !== undefined;
      while (changed) changed = rematerializeLiveIns(region, symbols);
    }
  },
});
