/** Allocates memory for the handles that `acc.privatize` creates. */
import * as acc from "../../../dialects/acc/index.ts";
import { Integers } from "../../../dialects/integers.ts";
import type { KernelHost } from "../../../hosts/index.ts";
import { Builder } from "../../../ir/builder.ts";
import type { OpOf } from "../../../ir/definition.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { keepDescription } from "./debugging.ts";

/** This alignment is enough for any type, and for what LLVM assumes of an array. */
export const PRIVATE_ALIGNMENT = 16;

/**
 * Replaces each handle with memory. `allocate` returns the address of the running thread's part, which no other thread
 * can reach on a device.
 */
export function replacePrivateStorage(
  code: Operation,
  host: KernelHost,
  allocate: (builder: Builder, bytes: number | Value, privatize: OpOf<typeof acc.PrivatizeOp>) => Value,
): void {
  for (const privatize of code.collect(acc.PrivatizeOp)) {
    const builder = Builder.before(privatize);
    const math = new Integers(builder);
    const { dynamicSizes } = privatize.fields;
    const size = host.sizeOf(privatize.result.type.cast(acc.PrivateType));
    const bytes = dynamicSizes.reduce<number | Value>((product, count) => math.multiply(product, count), size);
    const memory = allocate(builder, bytes, privatize);
    for (const view of privatize.result.users) {
      const address = host.fromPointer(Builder.before(view), memory, view.result.type);
      keepDescription(view, address);
      view.replaceWith([address]);
    }
    privatize.erase();
  }
}
