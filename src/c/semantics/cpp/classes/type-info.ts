/** The descriptors of classes that `dynamic_cast` reads, as the Itanium ABI lays them out. */
import type { Span } from "../../../../source/text.ts";
import { addressOf, variableExpr } from "../../../model/build.ts";
import type { Constant } from "../../../model/constants.ts";
import type { Expr } from "../../../model/expressions.ts";
import type { Variable } from "../../../model/symbols.ts";
import { arrayOf, charType, voidPointerType, type Type } from "../../../model/types.ts";
import type { Sema } from "../../sema.ts";
import { classOf, type ClassInfo } from "../entities.ts";
import { mangleType } from "../mangle.ts";

const PUBLIC_BASE = 2;
const MAY_REPEAT_BASES = 1;

/** A static variable that the compiler names, made when it is first asked for. */
export function generatedVariable(
  sema: Sema,
  linkName: string,
  type: Type,
  span: Span,
  define?: (variable: Variable) => void,
): Variable {
  const known = sema.cppState.generated.get(linkName);
  if (known?.kind === "variable") return known;
  const variable = Object.assign(sema.newVariable("", type, span, "static"), {
    linkName,
    linkage: "external",
    used: true,
    owner: undefined,
  });
  sema.cppState.generated.set(linkName, variable);
  sema.symbols.push(variable);
  define?.(variable);
  return variable;
}

export function generatedTable(
  sema: Sema,
  linkName: string,
  internal: boolean,
  span: Span,
  words: () => Constant[],
): Variable {
  return generatedVariable(sema, linkName, arrayOf(voidPointerType, undefined), span, (variable) => {
    const data = words().map((value, at) => ({ offset: 8 * at, type: voidPointerType, value }));
    Object.assign(variable, {
      type: arrayOf(voidPointerType, data.length),
      data,
      readOnly: true,
      linkage: internal ? "internal" : "shared",
    });
  });
}

export function typeInfoVariable(sema: Sema, info: ClassInfo, span: Span): Variable {
  const { name, internal } = mangleType(sema, info.type);
  const address = (target: Variable, offset = 0): Constant => ({ kind: "address", target, offset });
  const number = (value: number): Constant => ({ kind: "integer", value: BigInt(value) });
  return generatedTable(sema, `_ZTI${name}`, internal, span, () => {
    // A name that starts with a star is compared by its address.
    const bytes = `${internal ? "*" : ""}${name}\0`;
    const type = arrayOf(charType, bytes.length);
    const data = [{ offset: 0, type, value: { kind: "bytes", bytes } }];
    const text = generatedVariable(sema, `_ZTS${name}`, type, span, (variable) =>
      Object.assign(variable, { data, readOnly: true, linkage: internal ? "internal" : "shared" }),
    );
    const bases = info.bases.map((field) => ({
      descriptor: address(typeInfoVariable(sema, classOf(field.type)!, span)),
      offset: field.offset,
    }));
    const single = bases.length === 1 && bases[0].offset === 0;
    const kind = bases.length === 0 ? "17__class" : single ? "20__si_class" : "21__vmi_class";
    const head = [
      address(generatedVariable(sema, `_ZTVN10__cxxabiv1${kind}_type_infoE`, voidPointerType, span), 16),
      address(text),
    ];
    if (bases.length === 0 || single) return [...head, ...bases.map(({ descriptor }) => descriptor)];
    const listed = bases.flatMap(({ descriptor, offset }) => [descriptor, number(offset * 256 + PUBLIC_BASE)]);
    return [...head, number(bases.length * 2 ** 32 + MAY_REPEAT_BASES), ...listed];
  });
}

export function typeInfo(sema: Sema, info: ClassInfo, span: Span): Expr {
  return addressOf(variableExpr(typeInfoVariable(sema, info, span), span));
}
