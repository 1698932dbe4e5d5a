/** DEC's forms of input and output, which NVIDIA's compilers take, in terms of the standard's. */
import { characterType, integerValue, SCALAR, type Expr, type IoVerb } from "../../model/index.ts";
import type * as ast from "../../syntax/nodes.ts";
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

/** The words that may stand alone among the specifiers of `open`. No file is ever locked, so `shared` has no effect. */
export const OPEN_FLAGS = /^(?:readonly|shared)$/;

/** The internal file of `encode(length, format, buffer)` or `decode`. */
export function encodedPart(length: ast.Argument, buffer: ast.Argument, scope: Names): Expr {
  const [upper, base] = [scalarInteger(length, scope), expression(buffer, scope)];
  if (isUnknown(base)) return base;
  if (base.type.category !== "character" || base.shape.length > 0)
    return scope.unsupported(buffer, "'encode' or 'decode' with a buffer that is not one string");
  const type = characterType(integerValue(upper) ?? "*", base.type.kind);
  return { kind: "substring", type, shape: SCALAR, span: buffer, base, lower: undefined, upper };
}

function isWord(specifier: Expr | undefined, word: string): boolean {
  return specifier?.kind === "constant" && String(specifier.value).trimEnd().toLowerCase() === word;
}

/** Rewrites `form='binary'`, which means unformatted data without record lengths, as unformatted stream access. */
export function respellBinaryForm(specifiers: Map<string, Expr>, scope: Names): void {
  const [form, access] = [specifiers.get("form"), specifiers.get("access")];
  if (!form || !isWord(form, "binary")) return;
  const { span } = form;
  scope.diagnostics.extension(span, "the standard has form='unformatted' and access='stream' for this");
  specifiers.set("form", text("unformatted", span));
  if (isWord(access, "append")) specifiers.set("position", text("append", span));
  if (access && access.kind !== "constant") scope.unsupported(access.span, "with form='binary', a variable 'access'");
  else if (!isWord(access, "direct")) specifiers.set("access", text("stream", span));
}
