/** `#pragma` and `_Pragma` (C17 6.10.6 and 6.10.9). */
import { decode } from "../source/text.ts";
import { onceMarker } from "./include.ts";
import { Lexer } from "./lexer.ts";
import { builtInMacro } from "./predefined.ts";
import type { Preprocessor } from "./preprocessor.ts";
import { fault, spanOf, spell, Token } from "./token.ts";

/** `operands` follow the pragma's first word. */
type Pragma = (preprocessor: Preprocessor, introducer: Token, word: Token, operands: readonly Token[]) => void;

/** Hands the pragma to the parser, alone on a line, with its macros replaced. */
const keep: Pragma = (preprocessor, introducer, word, operands) => {
  const { output, expander, macros } = preprocessor;
  const tokens = expander.expandAll(operands);
  output.endLine();
  output.token(introducer.replacedBy("other", "#pragma").copy(false));
  output.token(word.copy(true));
  for (const token of tokens) {
    // `bind("name")` may name a function that a header declares.
    if (token.kind === "string") macros.use(token.text.slice(1, -1));
    preprocessor.write(token);
  }
  output.add("\n");
};

function savedMacro(act: (preprocessor: Preprocessor, name: string) => void): Pragma {
  return (preprocessor, _, word, operands) => {
    const name = /^\( ?"(.+)" ?\)$/.exec(spell(operands))?.[1];
    if (name === undefined) throw fault(word, `expected '${word.text}("name")'`);
    preprocessor.headers.forbidCaching();
    act(preprocessor, name);
  };
}

const pragmas = new Map<string, Pragma>([
  ["acc", keep],
  ["pack", keep],
  ["once", ({ macros, file }) => macros.set(onceMarker(file.found), builtInMacro("once", 1))],
  ["push_macro", savedMacro(({ macros, savedMacros }, name) => savedMacros.push([name, macros.get(name)]))],
  [
    "pop_macro",
    savedMacro(({ macros, savedMacros }, name) => {
      const index = savedMacros.findLastIndex(([saved]) => saved === name);
      if (index >= 0) macros.set(...savedMacros.splice(index, 1)[0]);
    }),
  ],
  [
    "GCC",
    ({ context }, _, word, [kind, text]) => {
      if ((kind?.text !== "error" && kind?.text !== "warning") || text?.kind !== "string") return;
      context.diagnostics[kind.text](`${kind.text}-directive`, spanOf(word), decode(text.text.slice(1, -1)));
    },
  ],
]);

/** Passing over one of these would change what the program means. */
const unsupported = new Set(["weak", "redefine_extname", "scalar_storage_order", "ms_struct"]);

export function pragma(preprocessor: Preprocessor, introducer: Token, [word, ...operands]: readonly Token[]): void {
  if (!word) return;
  const act = pragmas.get(word.text);
  if (act && !(act === keep && preprocessor.dialect.traditional)) return act(preprocessor, introducer, word, operands);
  const span = spanOf(word, operands.at(-1));
  if (unsupported.has(word.text)) preprocessor.context.diagnostics.unsupported(span, `'#pragma ${word.text}'`);
  else if (!preprocessor.file.found.system) preprocessor.otherPragmas.push(span);
}

export function pragmaOperator(preprocessor: Preprocessor, operator: Token): void {
  const { expander, dialect } = preprocessor;
  const [literal, extra] = expander.expandAll(expander.operand(operator));
  if (literal?.kind !== "string" || extra) throw fault(operator, "'_Pragma' takes one string literal");
  const opening = literal.text.indexOf('"') + 1;
  const text = literal.text.slice(opening, -1).replace(/\\(["\\])/g, "$1");
  const { source, start, end, expansion } = literal;
  // The tokens lie in the literal if it is written out, and otherwise where it was made.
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
