// What the code at one place may touch. Keeping to it is what frees a program of races.
//
// A region is the part of a variable that some subscripts are still free to choose from. Code may read the regions in
// `readable`, read and write those in `writable`, and only accumulate into `sums`. The other fields of a scope:
//
//   indices    the values of the counters of the loops around
//   trips      how often the code runs at most, within its construct
//   room       how much deeper statements may nest
//   construct  the compute construct around, if there is one
//   free       the levels of parallelism that are left
//   shared     whether an independent loop is around
//   jumps      the ways in which the innermost loop may be cut short
//   specials   the variables that only particular statements use
//   present    the variables that the data regions around have put on the device
import { binary, reference, rootOf } from "./model.js";

export function wholeRegion(variable) {
  return { variable, extents: variable.extents, at: (subscripts) => reference(variable, subscripts), whole: true };
}

/** A variable as it is declared, and in the other shapes that loops may see it in. */
export function regionsOf(variable) {
  const { extents, flattens } = variable;
  const shaped = (shape, place) => ({ variable, extents: shape, at: (at) => reference(variable, place(at)) });
  const regions = [wholeRegion(variable)];
  if (flattens) regions.push(shaped(flattens, ([i, j]) => [binary("+", binary("*", i, flattens[1]), j)]));
  if (extents.length === 2 && variable.salt % 3 === 0) regions.push(shaped(extents.toReversed(), ([i, j]) => [j, i]));
  return regions;
}

/** The part of a region whose first free subscript is given. */
export function narrowed({ variable, extents, at }, subscript) {
  return { variable, extents: extents.slice(1), at: (rest) => at([subscript, ...rest]) };
}

export const visible = (scope) => [...scope.readable, ...scope.writable];

export const withVariables = (scope, variables) => ({
  ...scope,
  writable: [...scope.writable, ...variables.flatMap(regionsOf)],
});

export const readOnly = (scope) => ({ ...scope, readable: visible(scope), writable: [] });

export function keeping(scope, isKept) {
  const [readable, writable] = [scope.readable, scope.writable].map((regions) => {
    return regions.filter(({ variable }) => isKept(variable));
  });
  return { ...scope, readable, writable };
}

/** Hides the variables, and all that share their storage. */
export function without(scope, variables) {
  const roots = variables.map(rootOf);
  return keeping(scope, (variable) => !roots.includes(rootOf(variable)));
}

/** Keeps the first of the regions that may share storage. */
export function disjoint(regions) {
  const roots = regions.map(({ variable }) => rootOf(variable));
  return regions.filter((_, position) => roots.indexOf(roots[position]) === position);
}

export function inLoop(scope, { index, trips }) {
  return { ...scope, indices: [...scope.indices, index], trips: scope.trips * trips };
}
