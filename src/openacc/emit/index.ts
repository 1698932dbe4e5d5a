/** Turns directives into acc ops, for every language. A front end makes one `AccModule`, and an `AccEmitter` for each procedure. */
import type { Span } from "../../source/text.ts";
import { directives, type ComputeKind } from "../directives.ts";
import type { Directive } from "../model.ts";
import { emitAtomic } from "./atomic.ts";
import { ClauseEmitter } from "./clauses.ts";
import { emitCompute, emitData, emitHostData } from "./constructs.ts";
import { emitDeclare } from "./declare.ts";
import { executables } from "./executable.ts";
import { emitImplicitLoop, emitLoop } from "./loop.ts";
import type { AccModule } from "./module.ts";
import type { AtomicAccess, LoopNest, SourceEmitter } from "./source.ts";
import { withStarSettled } from "./star.ts";

export { enterDeclared, exitDeclared } from "./declare.ts";
export { AccModule } from "./module.ts";
export type * from "./source.ts";

export class AccEmitter<E> {
  /** The compute construct that is being emitted. */
  compute: ComputeKind | undefined;

  constructor(
    private readonly module: AccModule,
    private readonly source: SourceEmitter<E>,
  ) {}

  /** A directive that applies to a block. */
  block(directive: Directive<E>, emitBody: () => void): void {
    const clauses = this.clauses(directive);
    if (directive.name === "data") emitData(clauses, emitBody);
    else if (directive.name === "host_data") emitHostData(clauses, emitBody);
    else this.inCompute(clauses, false, emitBody);
  }

  /** `loop`, or a combined construct. */
  loop(directive: Directive<E>, nest: LoopNest): void {
    const clauses = this.clauses(directive);
    const emit = (): void => emitLoop(clauses, nest, this.compute);
    if (directive.name === "loop") emit();
    else this.inCompute(clauses, true, emit);
  }

  /**
   * A loop with no directive, inside a compute construct, as an `acc.loop` if it can be counted. `concurrent` is the
   * number of its indices if the language itself says that its iterations are independent.
   */
  implicitLoop(span: Span, nest: LoopNest, concurrent?: number): void {
    const mode = this.compute === "serial" ? "seq" : concurrent && this.compute === "kernels" ? "independent" : "auto";
    const clauses = this.clauses({ name: "loop", span, clauses: [], valid: true });
    if (!emitImplicitLoop(clauses, nest, mode, concurrent ?? 1)) nest.emitPlain();
  }

  /** `enter data`, `exit data`, `update`, `wait`, `init`, `shutdown`, `set` or `cache`. */
  standalone(directive: Directive<E>): void {
    executables[directive.name]!(this.clauses(directive));
  }

  /** One access, or the two of a capture in the order that they happen. */
  atomic(directive: Directive<E>, accesses: readonly AtomicAccess[]): void {
    emitAtomic(this.clauses(directive), accesses);
  }

  /** `declare` in a procedure. Call the result at each way out. */
  declare(directive: Directive<E>): () => void {
    return emitDeclare(this.clauses(directive));
  }

  private clauses(directive: Directive<E>): ClauseEmitter<E> {
    return new ClauseEmitter(this.module, this.source, withStarSettled(directive));
  }

  private inCompute(clauses: ClauseEmitter<E>, combined: boolean, emitBody: () => void): void {
    const outer = this.compute;
    this.compute = directives[clauses.directive.name].compute!;
    emitCompute(clauses, this.compute, combined, emitBody);
    this.compute = outer;
  }
}
