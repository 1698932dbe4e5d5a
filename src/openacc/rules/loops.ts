/** The form of the loops that a loop directive applies to (OpenACC 2.9, 2.9.1 and 2.9.8). */
import type { Span } from "../../source/text.ts";
import { replacing } from "../fixes.ts";
import { clausesNamed, loopDepth, type Clause } from "../model.ts";
import { dataOperands, walkOutline, type Construct, type Loop, type Variable } from "../outline.ts";
import { isLoopConstruct, noteOn, sharingOf, type ConstructContext } from "./context.ts";

/** The loops that a construct applies to, outermost first, as far as they are there. */
export function associatedLoops({ directive, loop }: Construct): Loop[] {
  const loops: Loop[] = [];
  for (const depth = loopDepth(directive); loop && loops.length < depth;) {
    loops.push(loop);
    const inner = loop.body.filter((node) => node.kind === "loop");
    loop = inner.length === 1 ? inner[0] : undefined;
  }
  return loops;
}

export function checkLoop(construct: Construct, context: ConstructContext): void {
  const { directive, loop, statement } = construct;
  const { conventions, diagnostics, enclosing } = context;
  if (!isLoopConstruct(construct) || !statement) return;
  if (!loop) {
    const message = `'${directive.name}' must be followed by a '${conventions.loopKeyword}' loop`;
    return refuse({ span: statement, message }, construct, context);
  }
  const loops = associatedLoops(construct);
  for (const { clause, span, reference } of dataOperands(directive)) {
    if (clause.name !== "reduction" || !loops.some(({ counters }) => counters.includes(reference.variables[0])))
      continue;
    diagnostics.error("repeated-variable", span, "a loop's counter is private, so it cannot be reduced");
  }
  const sharing = sharingOf(construct, enclosing);
  const depth = loopDepth(directive);
  for (const each of loops) {
    const fault = formFault(each, context) ?? counterFault(each, loops[loops.length - 1]);
    if (!fault || (depth === 1 && sharing === "seq" && each.form !== "conditional")) continue;
    if (depth === 1 && (sharing === "seq" || (sharing === "auto" && each.form !== "conditional"))) {
      diagnostics.extension(fault.span, `${fault.message}; this one runs in order`, noteOn(construct));
    } else {
      return refuse(fault, construct, context);
    }
  }
  const nesting = [...clausesNamed(directive, "collapse"), ...clausesNamed(directive, "tile")];
  if (nesting.every((clause) => checkDepth(clause, loops, context))) checkInvariance(construct, loops, context);
}

interface Fault {
  readonly span: Span;
  readonly message: string;
}

function refuse({ span, message }: Fault, construct: Construct, { conventions, diagnostics }: ConstructContext): void {
  if (!conventions.faultsAtDirective) return diagnostics.error("loop-form", span, message, noteOn(construct));
  diagnostics.error("loop-form", construct.directive.span, message, [{ span, message: "the cause is here" }]);
}

function formFault({ form, fault, span }: Loop, { conventions }: ConstructContext): Fault | undefined {
  if (form !== "conditional") return fault;
  return { span, message: `a loop directive needs a '${conventions.loopKeyword}' loop with a counter` };
}

/** Looks only inside the innermost loop, since what stands between loops is `checkDepth`'s affair. */
function counterFault({ counters, controls = [] }: Loop, innermost: Loop): Fault | undefined {
  let fault: Fault | undefined;
  walkOutline(innermost.body, (node) => {
    if (node.kind !== "access" || !node.whole || node.mode === "read" || node.mode === "escape") return;
    const role = counters.includes(node.variable) ? "counter" : controls.includes(node.variable) && "bound or step";
    if (role)
      fault ??= { span: node.span, message: `a parallel loop may not change its ${role} '${node.variable.name}'` };
  });
  return fault;
}

/** Checks that the nest is as deep and as tight as the clause needs, and returns whether it is. */
function checkDepth(clause: Clause<unknown>, loops: readonly Loop[], { diagnostics }: ConstructContext): boolean {
  const { name, span, modifiers, arguments: given } = clause;
  const depth = name === "tile" ? given.length : (given[0].operand?.constant ?? 1);
  const fault = (message: string, at: Span, note: string): false => {
    diagnostics.error("loop-depth", span, message, [{ span: at, message: note }]);
    return false;
  };
  const concurrent = loops.slice(0, depth).find(({ form }) => form === "concurrent");
  if (concurrent) return fault(`'${name}' cannot apply to 'do concurrent'`, concurrent.span, "the loop is here");

  for (const [index, loop] of loops.slice(0, depth - 1).entries()) {
    const directive = loop.body.find((node) => node.kind === "construct" && isLoopConstruct(node));
    if (directive?.kind === "construct") {
      const message = `this loop is one of the ${depth} that '${name}' applies to, so it cannot have its own directive`;
      diagnostics.error("loop-depth", directive.directive.span, message, [{ span, message: `'${name}' is here` }]);
      return false;
    }
    if (index + 1 === loops.length) {
      const inner = loop.body.filter(({ kind }) => kind === "loop").length;
      if (inner > 1)
        return fault(`'${name}' needs each of its outer loops to hold one loop`, loop.span, `this holds ${inner}`);
      const message = `'${name}' needs ${depth} nested loops, but there ${index === 0 ? "is only 1" : `are only ${index + 1}`}`;
      return fault(message, loop.span, "this loop holds no other");
    }
    if (loop.statements > 1 && !modifiers.includes("force")) {
      const message = `'${name}' needs ${depth} tightly nested loops`;
      const notes = [{ span: loop.span, message: "this loop holds more than the next one" }];
      const before = { ...given[0].span, end: given[0].span.start };
      const fix = name === "collapse" ? { ...replacing(before, "force:", false), title: "Add 'force:'" } : undefined;
      diagnostics.report({ rule: "loop-depth", severity: "error", span, message, notes, fix });
      return false;
    }
  }
  return true;
}

/** The trip count of a nest is computed before it starts, so no bound may depend on what the nest sets. */
function checkInvariance(construct: Construct, loops: readonly Loop[], context: ConstructContext): void {
  if (loops.some(({ form }) => form !== "counted")) return;
  const varying = new Set<Variable>();
  for (const [index, loop] of loops.entries()) {
    const counters = new Set(loops.slice(0, index).flatMap((outer) => outer.counters));
    const use = loop.header.find(
      (node) =>
        node.kind === "access" && varying.has(node.variable) && (node.mode !== "write" || counters.has(node.variable)),
    );
    if (use?.kind === "access") {
      const message =
        use.mode === "write"
          ? `collapsed or tiled loops cannot share the counter '${use.variable.name}'`
          : `the bounds of a collapsed or tiled loop cannot depend on '${use.variable.name}', which changes in the nest`;
      return refuse({ span: use.span, message }, construct, context);
    }
    for (const counter of loop.counters) varying.add(counter);
    if (index + 1 === loops.length) return;
    walkOutline(loop.body.slice(0, loop.body.indexOf(loops[index + 1])), (node) => {
      const sets = node.kind === "access" && (node.mode === "write" || node.mode === "update") && node.whole;
      if (sets || node.kind === "declaration") varying.add(node.variable);
    });
  }
}
