/**
 * Checks Fortran's subscripts at run time. The pass runs after scheduling, so that the checks change no loop's
 * schedule.
 *
 *                                             scf.if (%i < lower || %i > upper) { __acc_bad_subscript(...) }
 *     %e = hlfir.designate %a (%i)     ->     %e = hlfir.designate %a (%i)
 */
import * as acc from "../../dialects/acc/index.ts";
import * as fir from "../../dialects/fir/index.ts";
import * as hlfir from "../../dialects/hlfir/index.ts";
import { Integers, type Term } from "../../dialects/integers.ts";
import * as scf from "../../dialects/scf.ts";
import { Builder } from "../../ir/builder.ts";
import type { OpOf } from "../../ir/definition.ts";
import { placeOf } from "../../ir/location.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { DYNAMIC, i64 } from "../../ir/types.ts";
import { definePass } from "../pass.ts";
import { Stops } from "./device/stops.ts";
import { deviceRoutines } from "./dimensions.ts";
import { elementInFortran } from "./sanitizer/places.ts";

type Designate = OpOf<typeof hlfir.DesignateOp>;

interface Dimension {
  readonly lower: Term;
  /** The extent is negative in the last dimension of an assumed-size array. */
  readonly extent: Term;
}

export const checkBounds = definePass("hlfir-check-bounds", {
  summary: "Makes the program stop at a subscript that is outside its array's bounds.",
  options: { gpu: { summary: "device code is for a GPU, whose message cannot give the numbers", initial: false } },
  run(module, { options }) {
    const stops = new Stops(module);
    const onGpu = new Set(options.gpu ? [...module.collect(acc.ComputeRegionOp), ...deviceRoutines(module)] : []);
    for (const designate of module.collect(hlfir.DesignateOp)) {
      // A global's initial value is computed by the compiler, not at run time.
      if (designate.closest((op) => op.is(fir.GlobalOp))) continue;
      // Flang schedules the parts of these ops by the memory that they touch, so no call may be added to them.
      if (designate.closest((op) => op.is(hlfir.RegionAssignOp) || op.is(hlfir.ForallOp) || op.is(hlfir.WhereOp)))
        continue;
      check(designate, stops, designate.closest((op) => onGpu.has(op)) !== undefined);
    }
  },
});

function dimensionsIn(shape: Operation | undefined): Dimension[] | undefined {
  const { operands = [] } = shape ?? {};
  if (shape?.is(fir.ShapeOp)) return operands.map((extent) => ({ lower: 1, extent }));
  if (!shape?.is(fir.ShapeShiftOp)) return undefined;
  return operands.flatMap((lower, at) => (at % 2 === 0 ? { lower, extent: operands[at + 1] } : []));
}

function dimensionsOf(
  builder: Builder,
  { memref, component, component_shape }: Designate["fields"],
): Dimension[] | undefined {
  if (component !== undefined) return dimensionsIn(component_shape?.definingOp);
  const extents = fir.shapeOf(memref.type);
  if (fir.isBox(memref.type)) return extents?.map((_, at) => fir.boxDimension(builder, memref, at));
  // An array with other lower bounds always has a descriptor.
  return extents?.includes(DYNAMIC) ? undefined : extents?.map((extent) => ({ lower: 1, extent }));
}

function check(designate: Designate, stops: Stops, isOnGpu: boolean): void {
  const { indices, is_triplet } = designate.fields;
  const builder = Builder.before(designate);
  const dimensions = is_triplet.length > 0 ? dimensionsOf(builder, designate.fields) : undefined;
  if (dimensions?.length !== is_triplet.length) return;
  const math = new Integers(builder);
  const logic = new fir.Arithmetic(builder);
  const wide = (term: Term): Value => (typeof term === "object" ? fir.convert(builder, term, i64) : math.of(term));
  const name = elementInFortran(designate.result).name || "an array";
  let next = 0;
  dimensions.forEach(({ lower, extent }, at) => {
    const start = next;
    next += is_triplet[at] ? 3 : 1;
    const [first, limit, step] = indices.slice(start, next).map(wide);
    const low = wide(lower);
    const high = math.select(
      math.compare("slt", wide(extent), 0),
      2n ** 63n - 1n,
      math.add(low, math.subtract(wide(extent), 1)),
    );
    const count = step && math.divide(math.add(math.subtract(limit, first), step), step);
    const subject = `subscript ${at + 1} of '${name}'`;
    for (const value of count ? [first, math.add(first, math.multiply(math.subtract(count, 1), step))] : [first]) {
      const isOutside = logic.or(math.compare("slt", value, low), math.compare("slt", high, value));
      const isFault = count ? logic.and(math.compare("slt", 0, count), isOutside) : isOutside;
      if (isOnGpu) stops.when(builder, isFault, `${subject} is outside its bounds`);
      else scf.buildIf(builder, isFault, () => stop(builder, stops, subject, [value, low, high]));
    }
  });
}

function stop(builder: Builder, { runtime }: Stops, subject: string, numbers: readonly Term[]): void {
  const place = placeOf(builder.location);
  const text = `${place ? `${place.path}:${place.line}:${place.column}: ` : ""}error: ${subject}`;
  runtime.call(builder, "__acc_bad_subscript", [runtime.text(builder, text), ...numbers]);
}
