/**
 * The handlers of the preprocessing directives. Each starts just after the directive's name, and stops at the end of a
 * line.
 */
import { suggestion } from "../source/spelling.ts";
import { decode } from "../source/text.ts";
import { evaluateCondition } from "./condition.ts";
import { include } from "./include.ts";
import type { Lexer } from "./lexer.ts";
import { Macro } from "./macro.ts";
import { pragma } from "./pragma.ts";
import type { OpenConditional, Preprocessor } from "./preprocessor.ts";
import { fault, isHash, spanOf, type Token } from "./token.ts";

type Directive = (preprocessor: Preprocessor, name: Token) => void;

/** Reads a directive's name, and leaves a line end unread. As in Flang, Fortran's directives may be in either case. */
function directiveName(lexer: Lexer): Token {
  const name = lexer.next();
  if (name.kind === "newline") lexer.at--;
  return lexer.dialect.traditional ? name.replacedBy(name.kind, name.text.toLowerCase()) : name;
}

function macroName({ file: { lexer } }: Preprocessor, directive: Token): Token {
  const start = lexer.at;
  const name = lexer.next();
  if (name.kind === "word" && name.text !== "defined") return name;
  lexer.at = start;
  throw fault(directive, `expected a macro's name after '#${directive.text}'`);
}

function define(preprocessor: Preprocessor, directive: Token): void {
  const { file, macros, dialect, context } = preprocessor;
  const { lexer } = file;
  const name = macroName(preprocessor, directive);
  lexer.skipLine();
  const macro = new Macro(lexer.text.slice(name.end, lexer.at), lexer.source, name.end);
  if (!lexer.source.system) {
    macro.replacement(dialect);
    const earlier = macros.get(name.text);
    if (earlier && earlier.canonical(dialect) !== macro.canonical(dialect)) {
      const span = earlier.source.fileSpan(earlier.start - name.text.length, earlier.start);
      const message = `macro '${decode(name.text)}' is redefined`;
      context.diagnostics.warning("macro-redefined", spanOf(name), message, [
        { span, message: "its earlier definition is here" },
      ]);
    }
  }
  macros.set(name.text, macro);
}

/** Evaluates a conditional directive. An invalid condition is reported, and counts as false. */
function holds(preprocessor: Preprocessor, directive: Token): boolean {
  const { file, expander, macros } = preprocessor;
  let result = false;
  preprocessor.recovering(() => {
    if (!directive.text.endsWith("def"))
      result = evaluateCondition(directive, file.lexer.restOfLine(), expander, macros);
    else
      result = (macros.get(macroName(preprocessor, directive).text) === undefined) === directive.text.endsWith("ndef");
  });
  return result;
}

const opening = new Set(["if", "ifdef", "ifndef"]);
const continuing = new Set(["elif", "elifdef", "elifndef", "else"]);

/** Skips the current group, and returns the name of the directive that ends it. */
function skipGroup({ file: { lexer } }: Preprocessor): Token | undefined {
  for (let depth = 0; ;) {
    lexer.skipLine();
    if (lexer.dialect.traditional) {
      // Fortran's comments may hold anything.
      const next = /\n[ \t]*#/g;
      next.lastIndex = lexer.at;
      lexer.at = next.exec(lexer.text)?.index ?? lexer.text.length;
    }
    if (lexer.at >= lexer.text.length) return undefined;
    lexer.at++;
    lexer.skipBlanks();
    if (!"#%".includes(lexer.text[lexer.at]) || !isHash(lexer.next())) continue;
    const name = directiveName(lexer);
    if (opening.has(name.text)) depth++;
    else if (name.text === "endif" ? depth-- === 0 : depth === 0 && continuing.has(name.text)) return name;
  }
}

/** Continues from a directive of a conditional to the next group that is taken, or past the `#endif`. */
function branch(preprocessor: Preprocessor, conditional: OpenConditional, first: Token): void {
  const { file, context } = preprocessor;
  for (let name: Token | undefined = first; name; name = skipGroup(preprocessor)) {
    if (name.text === "endif") {
      file.conditionals.pop();
      file.lexer.skipLine();
      if (conditional.guard !== undefined && file.lexer.onlyCommentsRemain())
        preprocessor.guards.set(file.found.path, conditional.guard);
      return;
    }
    if (name !== conditional.opening) conditional.guard = undefined;
    if (conditional.sawElse) context.diagnostics.error("preprocessor", spanOf(name), `'#${name.text}' follows '#else'`);
    conditional.sawElse ||= name.text === "else";
    if (!conditional.taken && (name.text === "else" || holds(preprocessor, name))) {
      conditional.taken = true;
      return;
    }
  }
}

function openConditional(preprocessor: Preprocessor, name: Token): void {
  const { conditionals, lexer, firstToken } = preprocessor.file;
  const first =
    name.text === "ifndef" && /^#\s*$/.test(lexer.text.slice(firstToken, Math.min(name.start, firstToken + 80)));
  const start = lexer.at;
  const guard = first ? lexer.next().text : undefined;
  lexer.at = start;
  const conditional = { opening: name, taken: false, sawElse: false, guard };
  conditionals.push(conditional);
  branch(preprocessor, conditional, name);
}

function continueConditional(preprocessor: Preprocessor, name: Token): void {
  const conditional = preprocessor.file.conditionals.at(-1);
  if (!conditional) throw fault(name, `'#${name.text}' has no '#if'`);
  branch(preprocessor, conditional, name);
}

/** Handles `#line 12 "file"`, and `# 12 "file" 1` as preprocessors write it. */
function renumber({ file: { lexer }, expander, headers }: Preprocessor, name: Token): void {
  const [line, path]: (Token | undefined)[] =
    name.kind === "number" ? [name, ...lexer.restOfLine()] : expander.expandAll(lexer.restOfLine());
  if (!line || !/^\d{1,10}$/.test(line.text)) throw fault(line ?? name, "expected a line number");
  if (path && !/^".*"$/.test(path.text)) throw fault(path, "expected a file's name in quotes");
  headers.forbidCaching();
  lexer.source.renumber(
    lexer.at + 1,
    Number(line.text),
    path && decode(path.text.slice(1, -1).replace(/\\(["\\])/g, "$1")),
  );
}

function message(severity: "error" | "warning"): Directive {
  return ({ file: { lexer }, context }, name) => {
    lexer.skipLine();
    const text = decode(lexer.text.slice(name.end, lexer.at)).trim();
    context.diagnostics[severity](`${severity}-directive`, spanOf(name), text || `#${severity}`);
  };
}

const directives = new Map<string, Directive>([
  ["define", define],
  ["undef", (preprocessor, name) => preprocessor.macros.set(macroName(preprocessor, name).text, undefined)],
  ...[...opening].map((name) => [name, openConditional] as const),
  ...[...continuing, "endif"].map((name) => [name, continueConditional] as const),
  ["include", include],
  ["include_next", include],
  ["line", renumber],
  ["error", message("error")],
  ["warning", message("warning")],
  ["pragma", (preprocessor, name) => pragma(preprocessor, name, preprocessor.file.lexer.restOfLine())],
  ["ident", () => undefined],
  ["sccs", () => undefined],
]);

/** Carries out the directive whose `#` has just been read, and leaves the lexer at the end of a line. */
export function runDirective(preprocessor: Preprocessor): void {
  const { lexer } = preprocessor.file;
  const name = directiveName(lexer);
  if (name.kind === "newline" || name.kind === "end") return;
  preprocessor.recovering(() => {
    const directive = name.kind === "number" ? renumber : directives.get(name.text);
    const word = decode(name.text);
    if (!directive) throw fault(name, `unknown directive '#${word}'${suggestion(word, directives.keys())}`);
    directive(preprocessor, name);
  });
  lexer.skipLine();
}
