/** Writes types as C spells them, for messages. */
import { decode } from "../../source/text.ts";
import { ATOMIC, CONST, RESTRICT, VOLATILE, type Type } from "./types.ts";

const QUALIFIERS = [
  [CONST, "const"],
  [VOLATILE, "volatile"],
  [RESTRICT, "restrict"],
  [ATOMIC, "_Atomic"],
] as const;
const POINTER_MARKS = { pointer: "*", "lvalue-reference": "&", "rvalue-reference": "&&" };

function spell(type: Type, declarator: string): string {
  const words = QUALIFIERS.filter(([bit]) => type.qualifiers & bit).map(([, word]) => word);
  const named = (name: string): string => [...words, name, declarator].join(" ").replace(" [", "[").trim();
  const grouped = /^[*&]/.test(declarator) ? `(${declarator})` : declarator;
  switch (type.kind) {
    case "void":
    case "unknown":
      return named(type.kind);
    case "integer":
      return named(type.enumeration ? `enum ${type.enumeration.name ?? "(unnamed)"}` : type.name);
    case "float":
      return named(type.name);
    case "complex":
      return named(`${type.element.name} _Complex`);
    case "record":
      if (type.record.lanes) return named(`${type.record.name}`);
      return named(`${type.record.tag} ${type.record.name ?? "(unnamed)"}`);
    case "pointer":
      if (type.form === "nullptr") return named("nullptr_t");
      return spell(type.target, POINTER_MARKS[type.form] + [...words, declarator].join(" ").trim());
    case "array":
      return spell(type.element, `${grouped}[${type.extent ? "*" : (type.length ?? "")}]`);
    case "function": {
      const parameters = [...type.parameters.map((one) => spell(one, "")), ...(type.variadic ? ["..."] : [])];
      return spell(type.result, `${grouped}(${parameters.join(", ") || (type.prototyped ? "void" : "")})`);
    }
  }
}

/** Spells a type for a message. The result is decoded text, and not the source's bytes. */
export function describeType(type: Type): string {
  return decode(spell(type, ""));
}
