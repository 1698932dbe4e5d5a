/** Globals that list symbols for LLVM or for the loader. */
import type { Builder } from "../../ir/builder.ts";
import type { InitialOf } from "../../ir/definition.ts";
import { ReturnOp } from "./control.ts";
import { AddressOfOp, GlobalOp } from "./symbols.ts";
import { arrayType, ptr } from "./types.ts";
import { aggregate } from "./values.ts";

/** Defines a global array of the addresses of some symbols. */
export function defineAddresses(
  builder: Builder,
  fields: Omit<InitialOf<typeof GlobalOp>, "global_type">,
  symbols: readonly string[],
): void {
  const global_type = arrayType(symbols.length, ptr);
  const list = builder.create(GlobalOp, { ...fields, global_type });
  builder.fill(list.regions[0], [], () => {
    const addresses = symbols.map((global_name) => builder.value(AddressOfOp, { global_name }));
    builder.create(ReturnOp, { arg: aggregate(builder, addresses, global_type) });
  });
}

/** Has LLVM keep some symbols though nothing names them. A module may do this once. */
export function retain(builder: Builder, symbols: readonly string[]): void {
  if (symbols.length > 0)
    defineAddresses(builder, { sym_name: "llvm.used", linkage: "appending", section: "llvm.metadata" }, symbols);
}
