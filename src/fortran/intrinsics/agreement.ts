/** How the arguments of an intrinsic procedure must agree with each other, beyond what its parameters say. */
import { describeType, isNumeric, isPolymorphic, sameType, wholeEntity } from "../model/index.ts";
import type { Expr, Shape } from "../model/index.ts";
import { commonShape, describeShape, describeValue } from "../semantics/expressions/index.ts";
import { dimensionOf, fail, unknownExtents, type Reference } from "./definition.ts";

type Agreement = (reference: Reference) => void;

/** A scalar conforms with any shape. */
function requireShape(arg: Expr | undefined, shape: Shape): void {
  if (!arg || arg.shape.length === 0 || (shape.length > 0 && commonShape(arg.shape, shape))) return;
  const wanted = shape.length === 0 ? "a scalar" : `a scalar or ${describeShape(shape)}`;
  fail(arg.span, `expected ${wanted}, not ${describeShape(arg.shape)}`);
}

const maskAt =
  (position: number): Agreement =>
  ({ args }) =>
    requireShape(args[position], args[0].shape);

/** The shift amounts and the boundaries have an element for each row that is shifted. */
const shifts: Agreement = (reference) => {
  const [{ shape, type }, shift, third] = reference.args;
  const dimension = reference.dim ? dimensionOf(reference, shape.length) : 0;
  const lanes = dimension === undefined ? unknownExtents(shape.length - 1) : shape.toSpliced(dimension, 1);
  requireShape(shift, lanes);
  if (reference.name === "cshift") return;
  requireShape(third, lanes);
  if (!third && (type.category === "derived" || type.category === "any"))
    fail(reference.span, `'eoshift' of ${describeType(type)} needs a 'boundary'`);
};

const findloc: Agreement = ({ args: [array, value, , mask] }) => {
  requireShape(mask, array.shape);
  const [sought, { type }] = [value.type, array];
  const bothLogical = type.category === "logical" && sought.category === "logical";
  if (bothLogical || sameType(type, sought) || (isNumeric(type) && isNumeric(sought))) return;
  fail(value.span, `cannot compare ${describeType(type)} with ${describeType(sought)}`);
};

const reduce: Agreement = ({ args: [{ type, shape }, operation, , mask] }) => {
  requireShape(mask, shape);
  const signature = operation.type.category === "procedure" ? operation.type.signature : undefined;
  const parts = signature?.dummies.length === 2 ? [...signature.dummies, signature.result] : [undefined];
  if (parts.every((part) => part && sameType(part.type, type) && part.shape.length === 0)) return;
  fail(
    operation.span,
    `'operation' must be a function with an explicit interface that combines two ${describeType(type)} scalars`,
  );
};

function requireCPointer({ type, span }: Expr, ...names: string[]): void {
  if (type.category === "derived" && names.some((name) => type.derived.name === `__builtin_${name}`)) return;
  fail(span, `expected type(${names[0]}), not ${describeType(type)}`);
}

function requirePointer(fptr: Expr): void {
  if (!wholeEntity(fptr)?.pointer) fail(fptr.span, "'fptr' must have the pointer attribute");
}

const cToPointer: Agreement = ({ args: [cptr, fptr, shape, lower], span }) => {
  requireCPointer(cptr, "c_ptr", "c_funptr");
  requirePointer(fptr);
  const rank = fptr.shape.length;
  if (rank > 0 && !shape) fail(span, "'c_f_pointer' needs a 'shape' for an array");
  for (const vector of [shape, lower]) {
    if (vector && (vector.shape[0] ?? rank) < rank)
      fail(vector.span, `expected ${rank} values, one for each dimension`);
  }
};

const moveAlloc: Agreement = ({ args: [from, to] }) => {
  for (const arg of [from, to]) {
    if (!wholeEntity(arg)?.allocatable)
      fail(arg.span, "the arguments of 'move_alloc' must have the allocatable attribute");
  }
  if (from.shape.length === to.shape.length && (isPolymorphic(to.type) || sameType(from.type, to.type))) return;
  fail(to.span, `cannot move ${describeValue(from)} to ${describeValue(to)}`);
};

/** The procedures on IEEE flags are elemental in effect, so their arguments must conform. */
const flags: Agreement = ({ args: [flag, value] }) => {
  if (flag.shape.length > 0) requireShape(value, flag.shape);
};

const agreements: Readonly<Record<string, Agreement | undefined>> = {
  sum: maskAt(2),
  product: maskAt(2),
  maxval: maskAt(2),
  minval: maskAt(2),
  maxloc: maskAt(2),
  minloc: maskAt(2),
  iall: maskAt(2),
  iany: maskAt(2),
  iparity: maskAt(2),
  pack: maskAt(1),
  unpack: ({ args: [, mask, field] }) => requireShape(field, mask.shape),
  dot_product: ({ args: [a, b] }) => requireShape(b, a.shape),
  cshift: shifts,
  eoshift: shifts,
  findloc,
  move_alloc: moveAlloc,
  ieee_get_flag: flags,
  ieee_set_flag: flags,
  ieee_get_halting_mode: flags,
  ieee_set_halting_mode: flags,
  reduce,
  c_f_pointer: cToPointer,
  c_f_procpointer({ args: [cptr, fptr] }) {
    requireCPointer(cptr, "c_funptr", "c_ptr");
    requirePointer(fptr);
  },
  c_associated: ({ args: [first] }) => requireCPointer(first, "c_ptr", "c_funptr"),
};

/** Throws an `InputError` if the arguments do not agree. */
export function requireAgreement(reference: Reference): void {
  agreements[reference.name]?.(reference);
}
