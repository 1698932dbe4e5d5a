/**
 * Finds the symbols that cannot be shared with other compilers' code. Their types lead to a class that we lay out in our
 * own way: one of our standard library, or one with a virtual base.
 */
import { append } from "../../../source/maps.ts";
import type { LayoutNote } from "../../../source/notes.ts";
import { decode, locate, type Span } from "../../../source/text.ts";
import type { FunctionSymbol, Variable } from "../../model/symbols.ts";
import type { RecordType, Type } from "../../model/types.ts";
import { VIRTUAL } from "../declarations/specifiers.ts";
import type { Scope } from "../scope.ts";
import { about, describedTypes, infoOf, type ClassInfo } from "./entities.ts";

/** The inline namespace of our library. It keeps every name that mentions it apart from GNU's. */
const LIBRARY = "__lean";

/** The classes of our library that hold their arguments just as GNU's do, and are passed in the same way. */
const SAME_AS_GNU = new Set(["array", "atomic", "atomic_flag", "complex", "duration", "pair", "time_point"]);

/** What a type leads to: a class with our own layout, or else one whose layout other files alone may know. */
type Finding = RecordType | "unseen";

function isInLibrary(scope: Scope | undefined): boolean {
  return scope !== undefined && (scope.name === LIBRARY || isInLibrary(scope.owner?.home ?? scope.parent));
}

function hasOwnLayout(info: ClassInfo): boolean {
  return info.virtualBases.length > 0 || (isInLibrary(info.home) && !SAME_AS_GNU.has(info.name ?? ""));
}

/** The types that code can get at through a value of this one. */
function partsOf(type: Type): readonly Type[] {
  switch (type.kind) {
    case "pointer":
      return [type.target];
    case "array":
      return [type.element];
    case "function":
      return [type.result, ...type.parameters];
    case "record": {
      const { methods, instance } = infoOf(type);
      if (!type.record.complete)
        return instance?.arguments.flatMap((each) => (each.kind === "type" ? each.type : [])) ?? [];
      const virtuals = methods.filter((method) => about(method).flags & VIRTUAL);
      return [...type.record.fields, ...virtuals].map((member) => member.type);
    }
    default:
      return [];
  }
}

/** The finding for each type that has one, among these and their parts. No pointer is followed to a class that `isOpaque`. */
function findingsFor(roots: readonly Type[], isOpaque: (info: ClassInfo) => boolean): Map<Type, Finding> {
  const wholes = new Map<Type, Type[]>();
  const own = new Map<Type, Finding>();
  const unseen = new Map<Type, Finding>();
  const reached = new Set(roots.map(({ unqualified }) => unqualified));
  for (const type of reached) {
    if (type.kind === "record" && hasOwnLayout(infoOf(type))) own.set(type, type);
    else if (type.kind === "pointer" && type.target.kind === "record" && isOpaque(infoOf(type.target)))
      unseen.set(type, "unseen");
    else {
      if (type.kind === "record" && !type.record.complete) unseen.set(type, "unseen");
      for (const { unqualified } of partsOf(type)) {
        append(wholes, unqualified, type);
        reached.add(unqualified);
      }
    }
  }
  // Classes may point to each other, so a finding spreads from each part to the types that hold it.
  for (const found of [own, unseen]) {
    for (const [part, finding] of found) {
      for (const whole of wholes.get(part) ?? []) if (!found.has(whole)) found.set(whole, finding);
    }
  }
  return new Map([...unseen, ...own]);
}

const fileOf = (span: Span | undefined): string | undefined => span && locate(span).file.path;

function describe(symbol: Variable | FunctionSymbol, { record }: RecordType): string {
  const described = symbol.kind === "variable" ? describedTypes.get(symbol) : undefined;
  const name = symbol.kind === "function" ? symbol.qualifiedName : symbol.name;
  const subject = described?.kind === "record" ? `the type '${described.record.name}'` : `'${name || symbol.linkName}'`;
  return decode(`${subject} (its layout depends on acclower's own '${record.name?.replace(`${LIBRARY}::`, "")}')`);
}

/** `main` is the path of the source file. */
export function layoutNotes(symbols: readonly (Variable | FunctionSymbol)[], main: string): LayoutNote[] {
  const typeOf = (symbol: Variable | FunctionSymbol): Type =>
    (symbol.kind === "variable" ? describedTypes.get(symbol) : undefined) ?? symbol.type;
  const shared = symbols.filter(
    ({ linkage, linkName }) => linkage !== "internal" && linkage !== "none" && !linkName.includes(LIBRARY),
  );
  const roots = shared.map(typeOf);

  // Others see only the name of a class that a header declares and the source file defines. C's handles may also be
  // defined in a header of their own.
  const isDefinedApart = ({ declared, type: { record } }: ClassInfo): boolean =>
    declared !== undefined && declared !== record.span && fileOf(declared) !== fileOf(record.span);
  const forCpp = findingsFor(roots, (info) => isDefinedApart(info) && fileOf(info.type.record.span) === main);
  const forC = findingsFor(roots, isDefinedApart);

  return shared.flatMap((symbol): LayoutNote | [] => {
    const { kind, linkName } = symbol;
    const findings = kind === "function" && !linkName.startsWith("_Z") ? forC : forCpp;
    const finding = findings.get(typeOf(symbol).unqualified);
    if (!finding) return [];
    return { symbol: linkName, description: finding === "unseen" ? undefined : describe(symbol, finding) };
  });
}
