/** Expresses a `do concurrent` in OpenACC's terms. */
import type { Clause, Directive } from "../../../openacc/model.ts";
import { rootVariable, variableRef, type Expr, type Statement } from "../../model/index.ts";
import { directiveSyntax } from "../../syntax/directives.ts";
import type { Names } from "../scope.ts";
import type { Execution, Open } from "../statements/execution.ts";
import { typeClass } from "./operands.ts";

const NO_DETAILS = { devices: ["none"], modifiers: [], arguments: [] } as const;

/** Adds a `reduction` clause to a directive for each variable in the `reduce` of its `do concurrent`. */
export function withReductions(directive: Directive<Expr>, loop: Statement | undefined): Directive<Expr> {
  if (loop?.kind !== "do-concurrent" || loop.reductions.length === 0) return directive;
  const { span } = loop;
  const named = directive.clauses.flatMap(({ name, arguments: given }) =>
    name === "reduction" ? given.map(({ operand }) => operand && rootVariable(operand.expr)) : [],
  );
  const clauses = loop.reductions
    .filter(({ variable }) => !named.includes(variable))
    .map(({ operator, variable }): Clause<Expr> => {
      const expr = variableRef(variable, span);
      const argument = { span, kind: "variable", operand: { expr, type: typeClass(expr) } } as const;
      return {
        ...NO_DETAILS,
        name: "reduction",
        span,
        operator: directiveSyntax.reductionOperators[operator],
        arguments: [argument],
      };
    });
  return { ...directive, clauses: [...directive.clauses, ...clauses] };
}

function isParallel({ closer, construct, isCompute }: Open): boolean {
  return closer === "acc" || construct?.kind === "do-concurrent" || isCompute === true;
}

/**
 * With `-stdpar`, wraps an outermost `do concurrent` of host code in a compute construct. That is `kernels`, in which
 * assigned scalars keep their values, as they would not in `parallel`.
 */
export function offloaded(loop: Statement, run: Execution, scope: Names): Statement {
  if (loop.kind !== "do-concurrent" || !scope.analysis.context.options.offloadsConcurrent) return loop;
  const [procedure] = scope.unit.procedures;
  if (procedure?.type.signature?.pure || procedure?.routines.length || run.open.some(isParallel)) return loop;
  const { span } = loop;
  const clauses = [{ ...NO_DETAILS, name: "independent", span } as const];
  return {
    kind: "acc",
    span,
    directive: withReductions({ name: "kernels loop", span, clauses, valid: true }, loop),
    body: [loop],
  };
}
