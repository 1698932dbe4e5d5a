/** Reads OpenACC directives, and joins each with the statements or the symbols that it applies to. */
import { directives } from "../../../openacc/directives.ts";
import { atomicKind, type Directive } from "../../../openacc/model.ts";
import { parseDirective, parseDirectiveName } from "../../../openacc/parse.ts";
import { resolveDirective } from "../../../openacc/resolve.ts";
import { Scanner } from "../../../openacc/scanner.ts";
import type { Span } from "../../../source/text.ts";
import { rootVariable, type Expr, type Statement } from "../../model/index.ts";
import { ACC_SENTINEL } from "../../source/index.ts";
import { directiveSyntax } from "../../syntax/directives.ts";
import type { LineOf } from "../../syntax/lines.ts";
import type * as ast from "../../syntax/nodes.ts";
import type { Names } from "../scope.ts";
import type { Execution, Open } from "../statements/execution.ts";
import { atomicAccesses } from "./atomic.ts";
import { withReductions } from "./concurrent.ts";
import { operandReader } from "./operands.ts";

const END = /!\$acc *end/y;

const afterSentinel = ({ source, start, end }: Span): Span => ({ source, start: start + ACC_SENTINEL.length, end });

/**
 * Whether a directive belongs in a specification part. An unknown directive counts, so that it does not end that part.
 */
export function isDeclarative(node: ast.Directive): boolean {
  const name = parseDirectiveName(new Scanner(afterSentinel(node), directiveSyntax));
  return name === undefined ? endedDirective(node) === undefined : name === "routine" || name === "declare";
}

/**
 * Returns what an `end` directive closes, as `acc` and a name, such as `acc data`. The name is empty if the directive
 * is malformed.
 */
export function endedDirective({ source, start, end }: Span): string | undefined {
  END.lastIndex = start;
  if (!END.test(source.text)) return undefined;
  const scanner = new Scanner({ source, start: END.lastIndex, end }, directiveSyntax);
  const name = parseDirectiveName(scanner);
  return `acc ${name && scanner.done ? name : ""}`;
}

function readDirective(node: ast.Directive, scope: Names): Directive<Expr> | undefined {
  const parsed = node.text.startsWith(ACC_SENTINEL)
    ? parseDirective(afterSentinel(node), directiveSyntax, scope.diagnostics)
    : undefined;
  return parsed && resolveDirective(parsed, operandReader(scope), scope.diagnostics);
}

/** Records a `routine` or `declare` directive on the symbols that it names. */
function attach(directive: Directive<Expr>, scope: Names, inSpecification: boolean): void {
  if (directive.name === "routine") {
    const named = directive.target?.operand?.expr;
    if (named?.kind === "procedure") named.symbol.routines.push(directive);
    else if (!directive.target && inSpecification) scope.procedures[0]?.routines.push(directive);
  }
  for (const clause of directive.name === "declare" ? directive.clauses : []) {
    for (const { operand } of clause.arguments) {
      const named =
        operand?.expr.kind === "common"
          ? [operand.expr.block, ...operand.expr.block.members]
          : [operand && rootVariable(operand.expr)];
      for (const symbol of named) if (symbol && symbol.scope.unit === scope.unit) symbol.declared ??= clause;
    }
  }
}

/** Reads a directive that stands among declarations, between subprograms, or between units. */
export function declarativeDirective(node: ast.Directive, scope: Names, inSpecification = true): void {
  if (!isDeclarative(node))
    return void scope.fault(node, "this directive must be among executable statements", "misplaced-directive");
  const directive = readDirective(node, scope);
  if (!directive) return;
  scope.directives.push(directive);
  attach(directive, scope, inSpecification);
}

/** Reads up to `count` statements into `inner`. Their labels go in `outer`. */
function readApplied(count: number, inner: Statement[], outer: Statement[], run: Execution, scope: Names): void {
  while (inner.length < count && run.next && !run.atBoundary && !endedDirective(run.next.node)) {
    run.readOne(inner, scope, outer);
  }
}

export function executableDirective(
  { node }: LineOf<"directive">,
  body: Statement[],
  run: Execution,
  scope: Names,
): void {
  const directive = readDirective(node, scope);
  if (!directive) return;
  const { name, span } = directive;
  const { appliesTo, compute } = directives[name];
  const open: Open = { closer: `acc ${name}`, isCompute: compute !== undefined };
  const inner: Statement[] = [];
  const missingEnd = (): void => {
    if (!run.hasErrors && !open.excused) scope.fault(span, `this '${name}' has no 'end ${name}'`, "unmatched-end");
  };

  if (appliesTo === "block") {
    run.inside(open, span, () => run.readBody(inner, scope));
    body.push({ kind: "acc", span, directive, body: inner });
    if (!run.takeDirectiveEnd(open.closer)) missingEnd();
  } else if (appliesTo === "loop" || appliesTo === "statement") {
    const isCapture = atomicKind(directive) === "capture";
    run.inside({ closer: "acc" }, span, () => readApplied(isCapture ? 2 : 1, inner, body, run, scope));
    const endLabel = inner.at(-1)?.kind === "label" ? inner.pop() : undefined;
    if (inner.length === 0) scope.fault(span, `no ${appliesTo} follows this '${name}'`, "misplaced-directive");
    const atomic = name === "atomic" && inner.length > 0 ? atomicAccesses(directive, inner, scope) : undefined;
    body.push({ kind: "acc", span, directive: withReductions(directive, inner[0]), body: inner, atomic });
    if (endLabel) body.push(endLabel);
    // The end of a combined construct may leave out `loop`.
    const short = compute && !run.open.some(({ closer }) => closer === `acc ${compute}`);
    const ended = run.takeDirectiveEnd(open.closer) || (short && run.takeDirectiveEnd(`acc ${compute}`));
    if (!ended && isCapture && atomic) missingEnd();
  } else {
    body.push({ kind: "acc", span, directive, body: inner });
    attach(directive, scope, false);
  }
}
