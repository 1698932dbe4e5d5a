/** Variables and their parts: components, elements, sections, substrings and the parts of complex numbers. */
import * as fir from "../../dialects/fir/index.ts";
import * as hlfir from "../../dialects/hlfir/index.ts";
import { rankedShape } from "../../hosts/fir/types.ts";
import type { InitialOf } from "../../ir/definition.ts";
import type { Value } from "../../ir/operation.ts";
import { DYNAMIC } from "../../ir/types.ts";
import * as model from "../model/index.ts";
import { lastIndex, toIndex, tripCount } from "./arithmetic.ts";
import type { Context } from "./context.ts";
import * as entities from "./entity.ts";
import { emitEntity, emitIndex, emitSubscript } from "./expressions.ts";
import { areEqual } from "./overlap.ts";
import { isContiguous } from "./properties.ts";
import { choose } from "./regions.ts";
import { toVariable } from "./temporaries.ts";
import { descriptorOf } from "./types.ts";
import { lookUp } from "./variables.ts";

type Selection = Partial<Omit<InitialOf<typeof hlfir.DesignateOp>, "memref" | "shape" | "typeparams">>;

/** What a designator selects from, and the bounds and length of its result. */
interface Part {
  readonly memref: Value;
  readonly extents: readonly Value[];
  readonly lowers?: readonly Value[];
  readonly length?: Value;
  /** Whether its elements are adjacent, so that an address will do where the shape is constant. */
  readonly contiguous?: boolean;
}

function designate(cx: Context, expr: model.Expr, part: Part, selection: Selection): Value {
  const { memref, extents, lowers = [], length } = part;
  const declared = cx.types.element(expr.type);
  const string = declared.as(fir.CharacterType);
  const element = string ? fir.character(string.kind, Number(length?.constant ?? DYNAMIC)) : declared;
  // An element of a polymorphic array is polymorphic, and a component never is.
  const polymorphic = selection.component === undefined && entities.isPolymorphicEntity(memref);
  const shape = entities.makeShape(cx, extents, lowers);
  const data = fir.array(
    extents.map(({ constant }) => Number(constant ?? DYNAMIC)),
    element,
  );
  let type = descriptorOf(data, polymorphic);
  if (!shape) type = entities.scalarVariableType(element, polymorphic);
  else if (part.contiguous && !polymorphic) type = hlfir.variableType(fir.ref(data), !shape.type.is(fir.ShapeType));
  const typeparams = length ? [length] : [];
  return cx.builder.value(hlfir.DesignateOp, { memref, is_triplet: [], shape, typeparams, ...selection }, type);
}

function emitBase(cx: Context, base: model.Expr): Value {
  return toVariable(cx, emitEntity(cx, base));
}

function replacementOf(cx: Context, expr: model.ComponentRef): Context["members"][number] | undefined {
  return cx.members.findLast(({ designator }) => areEqual(designator, expr));
}

function emitComponent(cx: Context, expr: model.ComponentRef): Value {
  const own = (): Value => selectComponent(cx, emitBase(cx, expr.base), expr.component);
  const replacement = replacementOf(cx, expr);
  if (!replacement) return own();
  const { entity, guard } = replacement;
  return withLowerBounds(cx, expr, guard ? choose(cx, guard, entity.type, () => entity, own) : entity);
}

/** Gives the descriptor of an array component its lower bounds, which otherwise only the op that selects it has. */
export function withLowerBounds(cx: Context, expr: model.Expr, box: Value): Value {
  if (expr.kind !== "component" || expr.base.shape.length > 0 || !fir.isBox(box.type)) return box;
  const shape = entities.makeShift(cx, componentBounds(cx, expr.component).lowers);
  return shape ? cx.builder.value(fir.ReboxOp, { box, shape }, box.type) : box;
}

function componentBounds(cx: Context, { bounds, shape }: model.Component): { extents: Value[]; lowers: Value[] } {
  return {
    extents: model.constantExtents(shape).map((extent) => cx.index(extent)),
    lowers: bounds.map(({ lower }) => cx.index(model.integerValue(lower) ?? 1)),
  };
}

function componentLength(cx: Context, { type }: model.Component): Value | undefined {
  const length = model.constantLength(type);
  return length === undefined ? undefined : cx.index(length);
}

/** Selects a component of a variable. For a pointer or an allocatable, the result is the address of its descriptor. */
export function selectComponent(cx: Context, memref: Value, component: model.Component): Value {
  const { name, pointer, allocatable, type, shape, span } = component;
  if (pointer || allocatable) {
    const stored = cx.types.stored(component);
    const length = componentLength(cx, component);
    const fields = {
      memref,
      component: name,
      is_triplet: [],
      typeparams: length ? [length] : [],
    };
    const flags: fir.VariableFlag[] = pointer && component.contiguous ? ["contiguous"] : [];
    flags.push(pointer ? "pointer" : "allocatable");
    return cx.builder.value(hlfir.DesignateOp, { ...fields, fortran_attrs: flags }, fir.ref(stored));
  }
  const bounds =
    entities.rankOf(memref) > 0
      ? { extents: entities.extentsOf(cx, memref) }
      : { ...componentBounds(cx, component), contiguous: true };
  const part = { memref, length: componentLength(cx, component), ...bounds };
  return designate(cx, { kind: "null", type, shape, span }, part, { component: name });
}

/** The array that subscripts apply to. An array component is selected by the same op as its element. */
interface Subscripted {
  readonly memref: Value;
  readonly selection: Selection;
  readonly length?: Value;
  lower(dim: number): Value;
  extent(dim: number): Value;
}

export function emitSubscripted(cx: Context, { base }: model.ElementRef): Subscripted {
  const inline = base.kind === "component" && !base.component.pointer && !base.component.allocatable;
  if (inline && !cx.evaluated.get(base) && !replacementOf(cx, base)) {
    const memref = emitBase(cx, base.base);
    const { extents, lowers } = componentBounds(cx, base.component);
    return {
      memref,
      selection: { component: base.component.name, component_shape: entities.makeShape(cx, extents, lowers) },
      length: componentLength(cx, base.component),
      lower: (dim) => lowers[dim],
      extent: (dim) => extents[dim],
    };
  }
  const memref = emitBase(cx, base);
  return {
    memref,
    selection: {},
    length: base.type.category === "character" ? entities.lengthOf(cx, memref) : undefined,
    lower: (dim) => entities.lowerBoundOf(cx, memref, dim),
    extent: (dim) => entities.extentOf(cx, memref, dim),
  };
}

export interface Steps {
  readonly lower: Value;
  readonly upper: Value;
  readonly stride: Value;
  readonly extent: Value;
}

function stepsBetween(cx: Context, lower: Value, upper: Value, triplet: model.Triplet): Steps {
  const stride = triplet.stride ? emitIndex(cx, triplet.stride) : cx.index(1);
  return { lower, upper, stride, extent: tripCount(cx, lower, upper, stride) };
}

export function emitTriplet(cx: Context, array: Subscripted, dim: number, triplet: model.Triplet): Steps {
  if (triplet.lower && triplet.upper)
    return stepsBetween(cx, emitIndex(cx, triplet.lower), emitIndex(cx, triplet.upper), triplet);
  const first = array.lower(dim);
  if (triplet.upper) return stepsBetween(cx, first, emitIndex(cx, triplet.upper), triplet);
  const whole = array.extent(dim);
  const lower = triplet.lower ? emitIndex(cx, triplet.lower) : first;
  const upper = lastIndex(cx, first, whole);
  if (triplet.lower || triplet.stride) return stepsBetween(cx, lower, upper, triplet);
  return { lower, upper, stride: cx.index(1), extent: whole };
}

/** Selects one element, given a subscript for each dimension. */
export function selectElement(cx: Context, expr: model.Expr, array: Subscripted, indices: readonly Value[]): Value {
  const selection = { ...array.selection, indices, is_triplet: indices.map(() => false) };
  return designate(cx, expr, { memref: array.memref, extents: [], length: array.length }, selection);
}

function emitElement(cx: Context, expr: model.ElementRef): Value {
  const array = emitSubscripted(cx, expr);
  const { memref, length } = array;
  const indices: Value[] = [];
  let extents: Value[] = [];
  const is_triplet = expr.subscripts.map((subscript, dim) => {
    if (subscript.kind !== "triplet") {
      indices.push(emitSubscript(cx, subscript));
      return false;
    }
    const { lower, upper, stride, extent } = emitTriplet(cx, array, dim, subscript);
    indices.push(lower, upper, stride);
    extents.push(extent);
    return true;
  });
  if (extents.length === 0 && expr.shape.length > 0) extents = entities.extentsOf(cx, memref);
  const contiguous = extents.length > 0 && isContiguous(expr);
  return designate(cx, expr, { memref, extents, length, contiguous }, { ...array.selection, indices, is_triplet });
}

function emitSubstring(cx: Context, expr: model.Substring): Value {
  const memref = emitBase(cx, expr.base);
  const lower = expr.lower ? emitIndex(cx, expr.lower) : cx.index(1);
  const upper = expr.upper ? emitIndex(cx, expr.upper) : entities.lengthOf(cx, memref);
  const fixed = model.constantLength(expr.type);
  const length = fixed !== undefined ? cx.index(fixed) : tripCount(cx, lower, toIndex(cx, upper));
  const extents = entities.extentsOf(cx, memref);
  return designate(cx, expr, { memref, extents, length }, { ...wholeArray(cx, memref), substring: [lower, upper] });
}

/** Subscripts that select all of an array. A substring or a complex part of each element needs them. */
function wholeArray(cx: Context, array: Value): Selection {
  const indices = entities.lowerBoundsOf(cx, array).flatMap((lower, dim) => {
    return [lower, lastIndex(cx, lower, entities.extentOf(cx, array, dim)), cx.index(1)];
  });
  return { indices, is_triplet: rankedShape(array.type).map(() => true) };
}

/** Emits a designator that has no vector subscript. A whole pointer or allocatable is the address of its descriptor. */
export function emitDesignator(cx: Context, expr: model.Designator): Value {
  switch (expr.kind) {
    case "variable":
      return lookUp(cx, expr.symbol);
    case "component":
      return emitComponent(cx, expr);
    case "element":
      return emitElement(cx, expr);
    case "substring":
      return emitSubstring(cx, expr);
    case "complex-part": {
      const memref = emitBase(cx, expr.base);
      const selection = { ...wholeArray(cx, memref), complex_part: expr.part === "im" };
      return designate(cx, expr, { memref, extents: entities.extentsOf(cx, memref) }, selection);
    }
  }
}
