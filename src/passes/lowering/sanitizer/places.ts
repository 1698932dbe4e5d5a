/** Describes an access to the sanitizer as the source spells it: `grid%mass(i, j)` is the name `grid%mass` and two subscripts. */
import * as acc from "../../../dialects/acc/index.ts";
import { Integers, type Term } from "../../../dialects/integers.ts";
import type { Builder } from "../../../ir/builder.ts";
import { isInteger, loadedAddress, operandIn, type Step } from "../../../ir/meaning.ts";
import type { Location, Operation, Value } from "../../../ir/operation.ts";
import { spanText } from "../../../source/text.ts";
import { inputFor } from "../../analysis/origins.ts";
import { enclosingValues, variableName } from "../../analysis/variables.ts";
import type { Runtime } from "../runtime.ts";

/** The flags of runtime/sanitizer/sanitizer.h. */
export const placeFlags = {
  atomic: 1,
  aggregate: 2,
  ofGlobal: 4,
  fortran: 8,
  update: 16,
  inLibrary: 32,
  mayBeUnused: 64,
};

export interface Element {
  /** The variable's name as a byte string, which is empty if it is not known. */
  readonly name: string;
  readonly subscripts: readonly Term[];
}

export const UNNAMED: Element = { name: "", subscripts: [] };

/**
 * Whether a location is in a system header. The runtime reports an error there at the program's call into the library.
 */
export function isInLibrary(location: Location | undefined): boolean {
  if (!location || location.spelling !== undefined) return false;
  return location.source.inSystemHeader?.(location.start) ?? false;
}

const MOST_SUBSCRIPTS = 6;
const WORDS = 3;
const SLOT_BYTES = 40;

const stepsOf = (value: Value): readonly Step[] =>
  value.definingOp?.definition.roles.partOf
    ? (value.definingOp.definition.meaning.steps?.(value.definingOp) ?? [])
    : [];

/** Builds a name such as `grid%mass`. FIR records the names of variables and of their components. */
function nameInFortran(address: Value): string {
  const chain = enclosingValues(address);
  const members = chain
    .toReversed()
    .flatMap((value) => stepsOf(value).flatMap((step) => (step.kind === "member" ? `%${step.member}` : [])));
  const input = inputFor(chain[chain.length - 1]);
  const entry = input?.definingOp;
  const base = variableName(address) || (input ? nameInFortran(acc.isEntryOp(entry) ? entry.fields.var : input) : "");
  return /^[a-z]/i.test(base) ? base + members.join("") : "";
}

export function elementInFortran(address: Value): Element {
  const name = nameInFortran(address);
  const last = stepsOf(address).at(-1);
  const array = operandIn(address.definingOp, "partOf");
  // The subscripts of an element of a section are not those of the variable.
  const isOfSection =
    array && stepsOf(array).some((step) => step.kind === "element" && step.subscripts.includes(undefined));
  const subscripts =
    last?.kind === "element" && !isOfSection ? last.subscripts.filter((each) => each !== undefined) : [];
  return { name, subscripts: subscripts.every(({ type }) => isInteger(type)) ? subscripts : [] };
}

/** Matches a variable with any members and subscripts after it. Subscripts may nest one level deep. */
const DESIGNATOR = /^&?(\*?[A-Za-z_]\w*(?:(?:\.|->|::)[A-Za-z_]\w*|\[(?:[^[\]]|\[[^[\]]*\])*\])*)/;
const LAST_SUBSCRIPT = /\[(?:[^[\]]|\[[^[\]]*\])*\]$/;
const NOT_A_VARIABLE = /^\*?(?:(?:static|const|reinterpret|dynamic)_cast|new|return)$/;
const LONGEST_NAME = 200;

/**
 * Reads the designator at a location from the source text. A function's name counts only with `isResult`, for an
 * element such as `grid(i, j)` that a call returns.
 */
export function designatorAt(location: Location | undefined, isResult = false): string {
  if (!location || location.spelling !== undefined) return "";
  // A load that the compiler emits for a directive has the directive's location.
  if (/\bacc\s+$/.test(location.source.text.slice(Math.max(location.start - LONGEST_NAME, 0), location.start)))
    return "";
  const text = spanText(location).slice(0, LONGEST_NAME);
  const [written = "", name = ""] = DESIGNATOR.exec(text) ?? [];
  const isCalled = /^\s*\(/.test(text.slice(written.length));
  return NOT_A_VARIABLE.test(name) || (isCalled && !isResult) ? "" : name.replace(/\s+/g, " ");
}

/** Describes an element in C. The LLVM dialect has no member names, so they are read from the source text. */
export function elementInC(address: Value, location: Location | undefined): Element {
  const maker = address.definingOp;
  const isComputed =
    maker !== undefined && (maker.definition.roles.partOf ?? maker.definition.roles.callee) !== undefined;
  const isResult = maker?.definition.roles.callee !== undefined;
  let name = designatorAt(isComputed ? maker.location : location, isResult) || designatorAt(location);
  const subscripts: Term[] = [];
  for (
    let part: Value | undefined = address;
    part && LAST_SUBSCRIPT.test(name);
    part = operandIn(part.definingOp, "partOf")
  ) {
    const steps = stepsOf(part);
    const last = steps.at(-1);
    if (last?.kind !== "offset") break;
    // An array decays to a pointer by a step of zero, which the source does not show.
    if (steps.length > 1 && last.count === 0) continue;
    subscripts.unshift(last.count);
    name = name.replace(LAST_SUBSCRIPT, "");
  }
  const holder = loadedAddress(maker);
  return { name: name || variableName(holder ?? address), subscripts };
}

export class Places {
  constructor(
    private readonly runtime: Runtime,
    readonly isFortran: boolean,
  ) {}

  elementOf(address: Value, location: Location | undefined): Element {
    const element = this.isFortran ? elementInFortran(address) : elementInC(address, location);
    return element.subscripts.length > MOST_SUBSCRIPTS ? { ...element, subscripts: [] } : element;
  }

  /** Describes the pointer that an indirect call goes through. */
  calleeOf(call: Operation): Element {
    const written = this.isFortran ? "" : designatorAt(call.location, true);
    return { name: written || this.elementOf(call.operands[0], call.location).name, subscripts: [] };
  }

  /** Returns the address of a `Slot`, followed by the text that runtime/sanitizer/places.c parses. */
  text(builder: Builder, { name, subscripts }: Element, flags = 0): Value {
    const ofPlace =
      (this.isFortran ? placeFlags.fortran : 0) | (isInLibrary(builder.location) ? placeFlags.inLibrary : 0);
    const letter = String.fromCharCode("0".charCodeAt(0) + (flags | ofPlace));
    return this.runtime.textAfterRoom(
      builder,
      SLOT_BYTES,
      `${letter}${subscripts.length}${this.runtime.describe(name, builder.location, "")}`,
    );
  }

  /** Packs subscripts into the three words of a call. Up to three have a word each, and more are packed in pairs. */
  words(builder: Builder, { subscripts }: Element): Term[] {
    const math = new Integers(builder);
    const pair = (at: number): Term =>
      math.add(math.add(math.multiply(subscripts[2 * at + 1] ?? 0, 2 ** 32), subscripts[2 * at] ?? 0), 2 ** 31);
    return Array.from({ length: WORDS }, (_, at) => (subscripts.length > WORDS ? pair(at) : (subscripts[at] ?? 0)));
  }
}
