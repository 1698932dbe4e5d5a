/** Alignment, for every layout: C's, Fortran's and the dialects'. */

export function alignUp(offset: number, alignment: number): number {
  return Math.ceil(offset / alignment) * alignment;
}
