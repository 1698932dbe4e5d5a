/** DEC's forms of input and output, which NVIDIA's compilers take, in terms of the standard's. */
import type { SyntaxNode } from "../../../syntax/tree.ts";
import { characterType, integerValue, SCALAR, type Expr, type IoVerb } from "../../model/index.ts";
import { text } from "../constants/index.ts";
import { expression, scalarInteger } from "../expressions/index.ts";
import { isUnknown, type Names } from "../scope.ts";

export const OLD_VERBS: Readonly<Record<string, IoVerb | undefined>> = {
  type: "write",
  accept: "read",
  encode: "write",
  decode: "read",
};

/** Other names for the specifiers of `open`. */
export const OLD_SPECIFIERS: Readonly<Record<string, string | undefined>> = { name: "file", type: "status" };

/** The words that may stand alone among those. No file is locked, so `shared` asks for nothing. */
export const OPEN_FLAGS = /^(?:readonly|shared)$/;

/** The internal file of `encode(length, format, buffer)` or `decode`. */
export function encodedPart(length: SyntaxNode, buffer: SyntaxNode, scope: Names): Expr {
  const [upper, base] = [scalarInteger(length, scope), expression(buffer, scope)];
  if (isUnknown(base)) return base;
  if (base.type.category !== "character" || base.shape.length > 0)
    return scope.unsupported(buffer, "'encode' or 'decode' with a buffer that is not one string");
  const type = characterType(integerValue(upper) ?? "*", base.type.kind);
  return { kind: "substring", type, shape: SCALAR, span: buffer, base, lower: undefined, upper };
}

function says(specifier: Expr | undefined, word: string): boolean {
  return specifier?.kind === "constant" && String(specifier.value).trimEnd().toLowerCase() === word;
}

/** `form='binary'` is unformatted, without the lengths of records. */
export function respellBinaryForm(specifiers: Map<string, Expr>, scope: Names): void {
  const [form, access] = [specifiers.get("form"), specifiers.get("access")];
  if (!form || !says(form, "binary")) return;
  const { span } = form;
  scope.diagnostics.extension(span, "the standard has form='unformatted' and access='stream' for this");
  specifiers.set("form", text("unformatted", span));
  if (says(access, "append")) specifiers.set("position", text("append", span));
  if (access && access.kind !== "constant") scope.unsupported(access.span, "with form='binary', a variable 'access'");
  else if (!says(access, "direct")) specifiers.set("access", text("stream", span));
}
