/** The one table of intrinsic procedures: their parameters, their results, and how they fold. */
import { characterType, DOUBLE, INTEGER, REAL, type IntrinsicType } from "../model/index.ts";
import { once } from "../semantics/scope.ts";
import { arrays } from "./arrays.ts";
import { bits } from "./bits.ts";
import { character } from "./character.ts";
import type { Definition } from "./definition.ts";
import { inquiry } from "./inquiry.ts";
import { numeric } from "./numeric.ts";
import { system } from "./system.ts";

/** The definitions, by generic name. */
export const intrinsics = once(
  (): ReadonlyMap<string, Definition> =>
    new Map([numeric, bits, character, inquiry, arrays, system].flatMap((part) => Object.entries(part()))),
);

/** A specific name (Fortran 2018, 16.8), or an old spelling. */
export interface SpecificName {
  readonly generic: string;
  /** The type of its arguments, if it can be passed as a procedure. */
  readonly argument?: IntrinsicType;
  /** The intrinsic function that converts its result. */
  readonly then?: string;
}

/** The specific names for each type of argument. Each entry is `name`, `name=generic` or `name=generic>conversion`. */
const SPECIFIC_NAMES: readonly (readonly [argument: IntrinsicType, names: string])[] = [
  [
    REAL,
    `abs acos aint anint asin atan atan2 cos cosh dim dprod exp nint sign sin sinh sqrt tan tanh alog=log alog10=log10
    amod=mod amax1=max amin1=min max1=max>int min1=min>int ifix=int algama=log_gamma besj0=bessel_j0 besj1=bessel_j1
    besjn=bessel_jn besy0=bessel_y0 besy1=bessel_y1 besyn=bessel_yn`,
  ],
  [
    DOUBLE,
    `dabs=abs dacos=acos dasin=asin datan=atan datan2=atan2 dcos=cos dcosh=cosh ddim=dim dexp=exp dint=aint dlog=log
    dlog10=log10 dmod=mod dnint=anint dsign=sign dsin=sin dsinh=sinh dsqrt=sqrt dtan=tan dtanh=tanh idnint=nint dmax1=max
    dmin1=min idint=int sngl=real derf=erf derfc=erfc dgamma=gamma dlgama=log_gamma lgamma=log_gamma dsind=sind dcosd=cosd
    dtand=tand dasinh=asinh dacosh=acosh datanh=atanh dbesj0=bessel_j0 dbesj1=bessel_j1 dbesjn=bessel_jn
    dbesy0=bessel_y0 dbesy1=bessel_y1 dbesyn=bessel_yn`,
  ],
  [
    INTEGER,
    `mod iabs=abs idim=dim isign=sign max0=max min0=min amax0=max>real amin0=min>real float=real dfloat=dble and=iand
    or=ior xor=ieor lshift=shiftl rshift=shifta iargc=command_argument_count`,
  ],
  [
    { category: "complex", kind: 4 },
    `aimag conjg cabs=abs ccos=cos cexp=exp clog=log csin=sin csqrt=sqrt imag=aimag
    imagpart=aimag realpart=real`,
  ],
  [
    { category: "complex", kind: 8 },
    `dimag=aimag
    imagpart=aimag realpart=real dconjg=conjg dreal=dble cdabs=abs zabs=abs cdsqrt=sqrt zsqrt=sqrt cdexp=exp zexp=exp cdlog=log zlog=log
    cdsin=sin zsin=sin cdcos=cos zcos=cos`,
  ],
  [characterType("*"), "len index lnblnk=len_trim"],
];

/** DEC's names for integer functions. The first letter, `i`, `j` or `k`, gives the kind: 2, 4 or 8. */
function decNames(letter: string, toKind: string): string {
  const same = "iabs=abs idim=dim isign=sign mod=mod max0=max min0=min iand=iand ior=ior ieor=ieor not=not ishft=ishft";
  const bitwise = "ishftc=ishftc ibits=ibits ibset=ibset ibclr=ibclr";
  const converting = "int=aint idint=aint ifix=aint nint=anint idnnt=anint max1=max min1=min";
  return [
    ...`${same} ${bitwise}`.split(" ").map((entry) => letter + entry),
    ...converting.split(" ").map((entry) => `${letter}${entry}>${toKind}`),
    `float${letter}=real dflot${letter}=dble b${letter}test=btest a${letter}max0=max>real a${letter}min0=min>real`,
  ].join(" ");
}

const DEC_NAMES = [decNames("i", "int2"), decNames("j", "int"), decNames("k", "int8"), "shift=ishft compl=not"].join(
  " ",
);

export const specificNames = once((): ReadonlyMap<string, SpecificName> => {
  const names = new Map<string, SpecificName>();
  for (const [argument, list] of SPECIFIC_NAMES) {
    for (const entry of list.split(/\s+/)) addName(names, entry, argument);
  }
  for (const entry of DEC_NAMES.split(" ")) addName(names, entry);
  return names;
});

function addName(names: Map<string, SpecificName>, entry: string, argument?: IntrinsicType): void {
  const [name, generic = name, then] = entry.split(/[=>]/);
  names.set(name, { generic, argument, then });
}

/** Whether a name is one of DEC's, which gfortran leaves to a program's own procedures. */
export function isDecName(name: string): boolean {
  const specific = specificNames().get(name);
  return specific !== undefined && specific.argument === undefined;
}
