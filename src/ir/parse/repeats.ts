/**
 * Most lines of a module repeat an earlier one but for the names of their values. Copying that line's op takes a
 * fraction of the time that reading it again would.
 */
import type { Type } from "../entity.ts";
import { Operation, typesOf, type Location, type Value } from "../operation.ts";

export class Template {
  private readonly operandTypes: readonly Type[];
  private readonly resultTypes: readonly Type[];
  /** For each use, which of the line's values it is. */
  private readonly places: readonly number[];

  /** `values` are those that the op's line names, in order. */
  private constructor(
    private readonly model: Operation,
    /** The length of the op's name, which is what its location spans. */
    private readonly nameLength: number,
    values: readonly Value[],
  ) {
    this.operandTypes = typesOf(values);
    this.resultTypes = typesOf(model.results);
    this.places = model.uses.map(({ value }) => values.indexOf(value));
  }

  /** An op has a template only if the values are its operands, each once, and it means the same wherever it stands. */
  static of(op: Operation, values: readonly Value[]): Template | undefined {
    const { uses, regions, location, definition } = op;
    if (regions.length > 0 || definition.successors.length > 0 || op.has("terminator")) return undefined;
    if (!location || location.spelling !== undefined || uses.length !== values.length || uses.length > 16)
      return undefined;
    return values.every((value, at) => values.indexOf(value) === at && uses.some((use) => use.value === value))
      ? new Template(op, location.end - location.start, values)
      : undefined;
  }

  /** Makes the op for a line, unless its values have other types than the model's, which the line may not spell out. */
  instantiate(values: readonly Value[], source: Location["source"], start: number): Operation | undefined {
    const { model, places, operandTypes } = this;
    for (let at = 0; at < values.length; at++) if (values[at].type !== operandTypes[at]) return undefined;
    const fields = { ...model.fields };
    let list: Value[] = [];
    for (let use = model.firstOperand, at = 0; use; use = use.nextOperand) {
      const value = values[places[at++]];
      if (use.position === 0) list = [];
      if (use.position >= 0) list.push(value);
      fields[use.field] = use.position >= 0 ? list : value;
    }
    const location = { source, start, end: start + this.nameLength };
    const op = new Operation(model.definition, fields, this.resultTypes, location);
    if (model.attributes) op.attributes = new Map(model.attributes);
    return op;
  }
}
