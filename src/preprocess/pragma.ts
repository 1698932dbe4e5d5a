/** `#pragma` and `_Pragma` (C17 6.10.6 and 6.10.9). */
import { decode } from "../source/text.ts";
import { refusalOf } from "../source/treatment.ts";
import { onceMarker } from "./include.ts";
import { Lexer } from "./lexer.ts";
import { pragmaTreatment, type PragmaEffect } from "./pragma-table.ts";
import { builtInMacro } from "./predefined.ts";
import type { Preprocessor } from "./preprocessor.ts";
import { fault, spanOf, spell, Token } from "./token.ts";

/** `operands` follow the pragma's first word. */
type Pragma = (preprocessor: Preprocessor, introducer: Token, word: Token, operands: readonly Token[]) => void;

/** Hands the pragma to the parser, alone on a line. */
const keep: Pragma = (preprocessor, introducer, word, operands) => {
  const { output, macros, dialect } = preprocessor;
  // A pragma has no meaning in Fortran.
  if (dialect.traditional) return passOver(preprocessor, introducer, word, operands);
  output.endLine();
  output.token(introducer.replacedBy("other", "#pragma").copy(false));
  output.token(word.copy(true));
  for (const token of operands) {
    // `bind("name")` may name a function that a header declares.
    if (token.kind === "string") macros.use(token.text.slice(1, -1));
    preprocessor.write(token);
  }
  output.add("\n");
};

const expand: Pragma = (preprocessor, introducer, word, operands) => {
  const { dialect, expander } = preprocessor;
  keep(preprocessor, introducer, word, dialect.traditional ? operands : expander.expandAll(operands));
};

const passOver: Pragma = ({ file, otherPragmas }, _, word, operands) => {
  if (!file.found.system) otherPragmas.push(spanOf(word, operands.at(-1)));
};

function savedMacro(act: (preprocessor: Preprocessor, name: string) => void): Pragma {
  return (preprocessor, _, word, operands) => {
    const name = /^\( ?"(.+)" ?\)$/.exec(spell(operands))?.[1];
    if (name === undefined) throw fault(word, `expected '${word.text}("name")'`);
    preprocessor.headers.forbidCaching();
    act(preprocessor, name);
  };
}

const effects: Readonly<Record<PragmaEffect, Pragma>> = {
  keep,
  expand,
  openmp: (preprocessor, ...rest) => (preprocessor.dialect.openmp ? expand : passOver)(preprocessor, ...rest),
  once: ({ macros, file }) => macros.set(onceMarker(file.found), builtInMacro("once", 1)),
  push_macro: savedMacro(({ macros, savedMacros }, name) => savedMacros.push([name, macros.get(name)])),
  pop_macro: savedMacro(({ macros, savedMacros }, name) => {
    const index = savedMacros.findLastIndex(([saved]) => saved === name);
    if (index >= 0) macros.set(...savedMacros.splice(index, 1)[0]);
  }),
  report({ context }, _, word, [kind, ...rest]) {
    const severity = kind.text === "error" ? "error" : "warning";
    const text = rest.find((token) => token.kind === "string")?.text.slice(1, -1) ?? "";
    context.diagnostics[severity](`${severity}-directive`, spanOf(word), decode(text));
  },
};

export function pragma(preprocessor: Preprocessor, introducer: Token, [word, ...operands]: readonly Token[]): void {
  if (!word || (word.text === "acc" && !preprocessor.dialect.openacc)) return;
  const [name, treatment] = pragmaTreatment(word.text, operands[0]?.text);
  if (treatment && "effect" in treatment) return effects[treatment.effect](preprocessor, introducer, word, operands);
  if ((treatment && "harmless" in treatment) || preprocessor.dialect.traditional)
    return passOver(preprocessor, introducer, word, operands);
  const span = spanOf(word, operands.at(-1));
  preprocessor.context.diagnostics.error("unsupported", span, refusalOf(`'#pragma ${decode(name)}'`, treatment));
}

export function pragmaOperator(preprocessor: Preprocessor, operator: Token): void {
  const { expander, dialect } = preprocessor;
  const [literal, extra] = expander.expandAll(expander.operand(operator));
  if (literal?.kind !== "string" || extra) throw fault(operator, "'_Pragma' takes one string literal");
  const opening = literal.text.indexOf('"') + 1;
  const text = literal.text.slice(opening, -1).replace(/\\(["\\])/g, "$1");
  const { source, start, end, expansion } = literal;
  // The tokens are located within the literal if it is written out, and otherwise where it was produced.
  const written = end - start === literal.text.length;
  const tokens = new Lexer(source, dialect, text, start + opening)
    .restOfLine()
    .map(
      (token) =>
        new Token(
          token.kind,
          token.text,
          token.spaced,
          source,
          written ? token.start : start,
          written ? token.end : end,
          expansion,
        ),
    );
  pragma(preprocessor, operator, tokens);
}
