/**
 * Records in the module which device it is lowered for, so that the linker can refuse to mix devices.
 *
 *     module { ... }      ->      module attributes {llvm.module_asm = [<an ELF note with the device's code>]} { ... }
 */
import * as acc from "../../dialects/acc/index.ts";
import { ArrayAttr, StringAttr, unit } from "../../ir/attributes.ts";
import { placeOf } from "../../ir/location.ts";
import { symbolsOf } from "../../ir/module.ts";
import type { Operation } from "../../ir/operation.ts";
import { requiring, RUNTIME_MARK, targetAssembly } from "../../source/notes.ts";
import { decode } from "../../source/text.ts";
import { deviceTypeOption } from "../analysis/device-code.ts";
import { definePass } from "../pass.ts";
import { deviceTypeCodes } from "./abi.ts";
import { deviceOption, targetDevices, type TargetDevice } from "./targets.ts";

/** This attribute marks a module whose code is the same for every device. */
export const SUITS_ANY_DEVICE = "acc.suits_any_device";

const MODULE_ASSEMBLY = "llvm.module_asm";

export function addAssembly(module: Operation, lines: readonly string[]): void {
  const earlier = module.attributes?.get(MODULE_ASSEMBLY)?.as(ArrayAttr) ?? [];
  module.setAttribute(MODULE_ASSEMBLY, ArrayAttr.get([...earlier, StringAttr.get(lines.join("; "))]));
}

/**
 * Whether a module has code that differs between devices. A routine that is only declared, as in a header, adds none.
 */
function dependsOnDevice(module: Operation, { sharesMemory }: TargetDevice): boolean {
  const symbols = symbolsOf(module);
  let depends = false;
  module.walk((op) => {
    if (op.is(acc.RoutineOp)) depends ||= symbols.get(op.fields.func_name[0])?.body !== undefined;
    else depends ||= acc.isAccOp(op) || (!sharesMemory && op.attributes?.has(acc.DECLARE) === true);
    return depends ? "skip" : undefined;
  });
  return depends;
}

export const noteTarget = definePass("acc-note-target", {
  summary: "Adds the assembly for an ELF note that says which device the module is for.",
  description: "A module without directives gets `acc.suits_any_device`, and may be linked with code for any device.",
  options: { device: deviceOption, "device-type": deviceTypeOption },
  run(module, { options }) {
    const device = targetDevices[options.device];
    const deviceType = deviceTypeCodes[options["device-type"]];
    const source = dependsOnDevice(module, device) ? decode(placeOf(module.location)?.path ?? "<unknown>") : undefined;
    if (source === undefined) module.setAttribute(SUITS_ANY_DEVICE, unit);
    const needsRuntime = source !== undefined && device.processor !== "none";
    addAssembly(module, [
      ...targetAssembly({ device: device.code, deviceType, source }),
      ...(needsRuntime ? requiring(RUNTIME_MARK) : []),
    ]);
  },
});
