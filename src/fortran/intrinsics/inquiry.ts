/** The functions that ask about types, bounds and status. */
import { chosenTarget, type CpuTarget } from "../../source/cpu-targets.ts";
import {
  ANY_RANK,
  constantCount,
  elementCount,
  INTEGER8,
  isPolymorphic,
  SCALAR,
  typeLayout,
  wholeEntity,
} from "../model/index.ts";
import type { DataEntity, Expr, Scalar, Shape } from "../model/index.ts";
import { isBareNull } from "../semantics/calls/arguments.ts";
import { lowerBound } from "../semantics/constants/designators.ts";
import { constant, folded, integer } from "../semantics/constants/index.ts";
import { defaultInteger, defaultLogical, dimensionOf, fail, integerOfKind, kindOf, likeFirst } from "./definition.ts";
import type { Definition, Definitions, Reference, Result, TypeRule } from "./definition.ts";
import { realModels } from "./numeric.ts";

type RealModel = (typeof realModels)[number];

const INTEGER_KINDS = [1, 2, 4, 8, 16];
/** The real kinds that Flang's runtime has, by the format of the target's `long double`. */
const REAL_KINDS = { extended: [4, 8, 10], quad: [4, 8, 16] };
const CHARACTER_SETS: Readonly<Record<string, number>> = { default: 1, ascii: 1, "ucs-2": 2, "ucs-4": 4, iso_10646: 4 };

const integerRange = (kind: number): number => Math.floor((8 * kind - 1) * Math.log10(2));

/** Defines an inquiry about a numeric type. `real` answers it for a real kind, and `whole` for an integer kind. */
function modelInquiry(
  letters: string,
  type: TypeRule,
  real: (model: RealModel) => number,
  whole?: (kind: number) => number | bigint,
): Definition {
  return {
    parameters: `x:${letters}`,
    type,
    fold({ args: [x] }, result) {
      const value = whole && x.type.category === "integer" ? whole(kindOf(x)) : real(realModels[kindOf(x)]);
      return constant(result.type, result.type.category === "integer" ? BigInt(value) : value, result.span);
    },
  };
}

type Select = (values: readonly (Scalar | undefined)[], target: CpuTarget) => number;

function selection(parameters: string, select: Select): Definition {
  return {
    parameters,
    type: defaultInteger,
    fold({ args, scope }, { type, span }) {
      if (args.some((arg) => arg && arg.kind !== "constant")) return undefined;
      const values = args.map((arg) => (arg?.kind === "constant" ? arg.value : undefined));
      return integer(select(values, chosenTarget(scope.analysis.context)), span, type);
    },
  };
}

function selectedRealKind(
  [precision = 0n, range = 0n, radix = 2n]: readonly (Scalar | undefined)[],
  target: CpuTarget,
): number {
  if (radix !== 2n) return -5;
  const kinds = REAL_KINDS[target.longDouble];
  const precise = kinds.filter((kind) => realModels[kind].precision >= Number(precision));
  const wide = kinds.filter((kind) => realModels[kind].range >= Number(range));
  return precise.find((kind) => wide.includes(kind)) ?? -(Number(precise.length === 0) + 2 * Number(wide.length === 0));
}

/** The variable or component whose lower bounds an array expression has. Any other array's are 1. */
function boundedEntity(array: Expr): DataEntity | undefined {
  if (array.kind === "array-constant") return array.symbol;
  if (array.kind === "component" && array.base.shape.length > 0) return undefined;
  return array.kind === "call" && !array.signature?.result?.pointer ? undefined : wholeEntity(array);
}

function lowerBoundOf(array: Expr, dimension: number): number | undefined {
  const entity = boundedEntity(array);
  const extent = array.shape[dimension];
  if (!entity || extent === 0) return 1;
  const lower = lowerBound(entity, dimension);
  const neverEmpty = entity.form === "assumed-size" && dimension === array.shape.length - 1;
  return lower === 1 || extent !== undefined || neverEmpty ? lower : undefined;
}

function upperBoundOf(array: Expr, dimension: number): number | undefined {
  const [lower, extent] = [lowerBoundOf(array, dimension), array.shape[dimension]];
  return lower === undefined || extent === undefined ? undefined : lower + extent - 1;
}

const rankAsShape = ({ args: [{ shape }], dim }: Reference): Shape =>
  dim ? SCALAR : [shape === ANY_RANK ? undefined : shape.length];

/** Returns the fold of an inquiry that has a value for each dimension. */
function perDimension(valueOf: (array: Expr, dimension: number) => number | undefined) {
  return (reference: Reference, { type, shape, span }: Result): Expr | undefined => {
    const [array] = reference.args;
    if (array.shape === ANY_RANK) return undefined;
    const dimensions = reference.dim ? [dimensionOf(reference, array.shape.length)] : [...array.shape.keys()];
    const last = array.shape.length - 1;
    if (valueOf !== lowerBoundOf && boundedEntity(array)?.form === "assumed-size" && dimensions.includes(last)) {
      fail(array.span, "the last dimension of an assumed-size array has no known extent");
    }
    const values = dimensions.map((dimension) => (dimension === undefined ? undefined : valueOf(array, dimension)));
    return values.every((value) => value !== undefined) ? folded(type, shape, values.map(BigInt), span) : undefined;
  };
}

const foldExtents = perDimension(({ shape }, dimension) => shape[dimension]);

function sizeInBytes({ args: [{ type, shape }] }: Reference, result: Result, whole = true): Expr | undefined {
  const [size, count] = [isPolymorphic(type) ? undefined : typeLayout(type)?.size, whole ? elementCount(shape) : 8];
  return size === undefined || count === undefined ? undefined : integer(size * count, result.span, result.type);
}

/** Defines a test of a variable's status. The variable must have this attribute. */
function status(parameters: string, attribute: "allocatable" | "pointer" | "optional"): Definition {
  return {
    parameters,
    type: defaultLogical,
    fold({ args: [first], name, scope }, { type, span }) {
      if (first.kind === "null") return constant(type, false, span);
      const entity: Partial<Record<typeof attribute, boolean>> | undefined = wholeEntity(first);
      if (entity?.[attribute]) return undefined;
      const message = `the argument of '${name}' must have the ${attribute} attribute`;
      if (attribute !== "allocatable" || !entity?.pointer) return fail(first.span, message);
      return void scope.diagnostics.extension(first.span, `${message}; for a pointer it means 'associated'`);
    },
  };
}

export const inquiry = (): Definitions => ({
  kind: {
    parameters: "x:irzlc",
    type: defaultInteger,
    fold: ({ args }, { type, span }) => integer(kindOf(args[0]), span, type),
  },
  bit_size: {
    parameters: "i:i",
    type: likeFirst,
    fold: ({ args }, { type, span }) => integer(8 * kindOf(args[0]), span, type),
  },
  digits: modelInquiry(
    "ir",
    defaultInteger,
    ({ digits }) => digits,
    (kind) => 8 * kind - 1,
  ),
  epsilon: modelInquiry("r", likeFirst, ({ digits }) => 2 ** (1 - digits)),
  huge: modelInquiry(
    "ir",
    likeFirst,
    ({ digits, maxExponent }) => (2 - 2 ** (1 - digits)) * 2 ** (maxExponent - 1),
    (kind) => 2n ** BigInt(8 * kind - 1) - 1n,
  ),
  tiny: modelInquiry("r", likeFirst, ({ maxExponent }) => 2 ** (2 - maxExponent)),
  maxexponent: modelInquiry("r", defaultInteger, ({ maxExponent }) => maxExponent),
  minexponent: modelInquiry("r", defaultInteger, ({ maxExponent }) => 3 - maxExponent),
  precision: modelInquiry("rz", defaultInteger, ({ precision }) => precision),
  radix: modelInquiry(
    "ir",
    defaultInteger,
    () => 2,
    () => 2,
  ),
  range: modelInquiry("irz", defaultInteger, ({ range }) => range, integerRange),

  selected_int_kind: selection(
    "r:i0",
    ([range]) => INTEGER_KINDS.find((kind) => integerRange(kind) >= Number(range)) ?? -1,
  ),
  selected_logical_kind: selection(
    "bits:i0",
    ([count]) => [1, 2, 4, 8].find((kind) => 8 * kind >= Number(count)) ?? -1,
  ),
  selected_real_kind: selection("p?:i0 r?:i0 radix?:i0", selectedRealKind),
  ieee_selected_real_kind: { ...selection("p?:i0 r?:i0 radix?:i0", selectedRealKind), inModule: true },
  selected_char_kind: selection("name:c0", ([name]) => CHARACTER_SETS[String(name).trimEnd().toLowerCase()] ?? -1),

  lbound: {
    parameters: "array:*+ dim? kind?",
    type: integerOfKind,
    shape: rankAsShape,
    fold: perDimension(lowerBoundOf),
  },
  ubound: {
    parameters: "array:*+ dim? kind?",
    type: integerOfKind,
    shape: rankAsShape,
    fold: perDimension(upperBoundOf),
  },
  shape: { parameters: "source:* kind?", type: integerOfKind, shape: rankAsShape, fold: foldExtents },
  size: {
    parameters: "array:*+ dim? kind?",
    type: integerOfKind,
    fold(reference, result) {
      const extents = foldExtents(reference, result);
      return extents && !reference.dim
        ? integer(constantCount(reference.args[0].shape), result.span, result.type)
        : extents;
    },
  },
  rank: {
    parameters: "a:*",
    type: defaultInteger,
    fold: ({ args: [{ shape }] }, { type, span }) =>
      shape === ANY_RANK ? undefined : integer(shape.length, span, type),
  },
  storage_size: {
    parameters: "a:* kind?",
    type: integerOfKind,
    fold: (reference, result) => sizeInBytes(reference, result, false),
  },
  sizeof: { parameters: "x:*", type: () => INTEGER8, fold: sizeInBytes },
  c_sizeof: { parameters: "x:*", type: () => INTEGER8, fold: sizeInBytes, inModule: true },
  loc: { parameters: "x:*p", type: () => INTEGER8 },

  allocated: status("array:*", "allocatable"),
  associated: {
    ...status("pointer:*p target?:*p", "pointer"),
    fold(reference, result) {
      const [, target] = reference.args;
      const settled = status("", "pointer").fold?.(reference, result);
      return settled ?? (target && isBareNull(target) ? constant(result.type, false, result.span) : undefined);
    },
  },
  present: status("a:*p", "optional"),
  is_contiguous: { parameters: "array:*", type: defaultLogical },
  same_type_as: { parameters: "a:* b:*", type: defaultLogical },
  extends_type_of: { parameters: "a:* mold:*", type: defaultLogical },
  is_iostat_end: {
    parameters: "i:i",
    elemental: true,
    type: defaultLogical,
    foldElement: ([i]: bigint[]) => i === -1n,
  },
  is_iostat_eor: {
    parameters: "i:i",
    elemental: true,
    type: defaultLogical,
    foldElement: ([i]: bigint[]) => i === -2n,
  },
  null: {
    parameters: "mold?:*p",
    type: ({ args }) => args[0]?.type ?? { category: "any", polymorphic: false },
    shape: ({ args }) => args[0]?.shape ?? SCALAR,
    fold: (_, result) => ({ kind: "null", ...result }),
  },
});
