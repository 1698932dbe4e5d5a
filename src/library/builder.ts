/** The builder for users' passes, which may not have been type-checked. It rejects a field that an op does not have. */
import { Builder as UncheckedBuilder } from "../ir/builder.ts";
import type { OpDefinition } from "../ir/definition.ts";
import type { Type } from "../ir/entity.ts";
import type { Operation, Region } from "../ir/operation.ts";

export class Builder extends UncheckedBuilder {
  override create<F, I>(
    definition: OpDefinition<F, I>,
    fields: NoInfer<I>,
    resultTypes?: readonly Type[],
    regions?: readonly Region[],
  ): Operation<F> {
    definition.requireFields(Object(fields));
    return super.create(definition, fields, resultTypes, regions);
  }
}
