/** Settles what each symbol of the device module stands for, and tells the runtime about the module at start-up. */
import * as acc from "../../../dialects/acc/index.ts";
import type { DeviceType } from "../../../dialects/acc/index.ts";
import type { KernelHost } from "../../../hosts/index.ts";
import { Builder } from "../../../ir/builder.ts";
import { nameOf, spanOf, symbolsOf } from "../../../ir/module.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { libraryFunction } from "../../../openacc/library.ts";
import type { Diagnostics } from "../../../source/diagnostic.ts";
import { decode } from "../../../source/text.ts";
import { routinesOf } from "../../analysis/device-code.ts";
import { referencedSymbol, variableName } from "../../analysis/variables.ts";
import { setReferencedSymbol } from "../../rewrite.ts";
import { deviceTypeCodes, PTX_PLACEHOLDER, targetCodes, type TargetDevice } from "../abi.ts";
import type { Runtime } from "../runtime.ts";
import { DEVICE_SUFFIX, rename } from "./module.ts";
import { ARGUMENT_BYTES } from "./outline.ts";
import { printsIn } from "./printing.ts";

/** Whether some file is to supply a device version of a function that this one only declares. */
function hasDeviceVersion(name: string, symbols: ReadonlyMap<string, Operation>): boolean {
  const declaration = symbols.get(name);
  if (!declaration || libraryFunction(name)?.onDevice) return false;
  return routinesOf(declaration, symbols).some(({ fields }) => !fields.implicit);
}

function whyAbsent(name: string): string {
  const library = libraryFunction(name);
  if (library?.throws === "always") return "this may throw an exception, which device code cannot do";
  if (library?.runtime === "fortran")
    return `this needs Fortran's runtime library (${name}), which device code does not have`;
  return `'${decode(name)}' has no device version; give it a 'routine' directive here and where it is defined`;
}

/** Reports each call in device code of a function that only the host has. */
export function checkDeviceCalls(module: Operation, device: Operation, diagnostics: Diagnostics): void {
  const [outer, inner] = [symbolsOf(module), symbolsOf(device)];
  const reported = new Set<string>();
  const printing = new Set(printsIn(device).flatMap(({ calls }) => calls));
  device.walk((op) => {
    const name = printing.has(op) ? undefined : referencedSymbol(op);
    const callee = inner.get(name ?? "");
    if (
      !name ||
      !callee?.has("function") ||
      callee.body ||
      libraryFunction(name)?.onDevice ||
      hasDeviceVersion(name, outer)
    )
      return;
    const { source, start } = spanOf(op);
    const place = `${source.resolve(start, start).start}`;
    if (reported.has(place)) return;
    reported.add(place);
    diagnostics.error("no-device-version", spanOf(op), whyAbsent(name));
  });
}

/** The globals that have a copy of their own on the device, which the present table must know of. */
export function declaredGlobals(device: Operation): Operation[] {
  return device.body.ops.filter((op) => op.has("global") && !op.fields.constant && op.attributes?.has(acc.DECLARE));
}

/**
 * For a device that is a CPU: moves the device module's symbols into the host's, under names of their own.
 * With shared memory, variables stay the host's.
 */
export function mergeDeviceModule(module: Operation, device: Operation, host: KernelHost, sharedMemory: boolean): void {
  const outer = symbolsOf(module);
  const isOwn = (symbol: Operation): boolean => {
    const name = nameOf(symbol)!;
    if (symbol.has("function")) return symbol.body !== undefined || hasDeviceVersion(name, outer);
    return !sharedMemory && !symbol.fields.constant && symbol.attributes?.has(acc.DECLARE) === true;
  };
  const isKernel = (symbol: Operation): boolean => symbol.attributes?.has(ARGUMENT_BYTES) === true;
  const renamed = new Set(device.body.ops.filter((symbol) => isOwn(symbol) && !isKernel(symbol)).map(nameOf));
  device.walk((op) => {
    const name = referencedSymbol(op);
    if (renamed.has(name)) setReferencedSymbol(op, name + DEVICE_SUFFIX);
  });
  for (const symbol of device.body.ops) {
    const name = nameOf(symbol)!;
    if (isKernel(symbol)) {
      outer.get(name)?.erase();
      host.setLinkage(symbol, "internal");
    } else if (renamed.has(name)) {
      rename(symbol, name + DEVICE_SUFFIX);
      defineIfOnlyDeclared(symbol, host);
    } else if (outer.has(name)) {
      continue;
    }
    module.body.insert(symbol);
  }
  device.erase();
}

/** `declare` may name an `extern` variable whose own file does not. */
export function defineIfOnlyDeclared(symbol: Operation, host: KernelHost): void {
  if (
    symbol.has("global") &&
    !symbol.body &&
    symbol.fields.value === undefined &&
    symbol.fields.linkage === "external"
  ) {
    host.setLinkage(symbol, "weak");
  }
}

/** One of the host's globals that has a device copy, with a way to name that copy. */
export interface DeviceGlobal {
  readonly global: Operation;
  symbol(builder: Builder, runtime: Runtime): Value;
}

export interface Registration {
  readonly device: TargetDevice;
  readonly deviceType: DeviceType;
  readonly globals: readonly DeviceGlobal[];
  readonly hasPtx?: boolean;
}

/** A constructor, which must run before those of `declare`. */
export function createRegistration(module: Operation, runtime: Runtime, registration: Registration): void {
  const builder = new Builder(module.body, undefined, module.location);
  builder.fill(builder.create(acc.GlobalCtorOp, { sym_name: "__acc_register" }).regions[0], [], () => {
    const { device, deviceType, hasPtx } = registration;
    runtime.call(builder, "__acc_register_module", [
      targetCodes[device],
      deviceTypeCodes[deviceType],
      hasPtx ? runtime.text(builder, PTX_PLACEHOLDER) : undefined,
    ]);
    builder.create(acc.TerminatorOp, {});
  });
}

/** A constructor that enters the device copies of globals in the present table, once every module has registered. */
export function createGlobalRegistration(
  module: Operation,
  host: KernelHost,
  runtime: Runtime,
  { globals }: Registration,
): void {
  if (globals.length === 0) return;
  const builder = new Builder(module.body, undefined, module.location);
  builder.fill(builder.create(acc.GlobalCtorOp, { sym_name: "__acc_register_globals" }).regions[0], [], () => {
    for (const { global, symbol } of globals) {
      builder.location = global.location;
      const address = host.addressOf(builder, global);
      const name = runtime.text(builder, runtime.describe(variableName(address) || nameOf(global)!, global.location));
      const isLink = global.attributes?.get(acc.DECLARE)?.as(acc.DeclareAttr)?.dataClause === "acc_declare_link";
      const size = host.sizeOf(host.storedType(global)!);
      runtime.call(builder, "__acc_register_global", [name, address, size, symbol(builder, runtime), Number(isLink)]);
    }
    builder.create(acc.TerminatorOp, {});
  });
}
