/** Turns directives into acc ops, for every language. A front end makes one `AccModule`, and an `AccEmitter` for each procedure. */
import { known } from "../../source/invariant.ts";
import type { Span } from "../../source/text.ts";
import { directives, type ComputeKind, type DirectiveName, type DirectiveWith } from "../directives.ts";
import type { Directive } from "../model.ts";
import { emitAtomic } from "./atomic.ts";
import { ClauseEmitter } from "./clauses.ts";
import { emitCompute, emitData, emitHostData } from "./constructs.ts";
import { emitDeclare } from "./declare.ts";
import { executables } from "./executable.ts";
import { emitImplicitLoop, emitLoop } from "./loop.ts";
import type { AccModule } from "./module.ts";
import type { AtomicAccess, Implied, LoopNest, SourceEmitter } from "./source.ts";
import { withStarSettled } from "./star.ts";

export { enterDeclared, exitDeclared } from "./declare.ts";
export { AccModule } from "./module.ts";
export type * from "./source.ts";

export class AccEmitter<E> {
  /** The compute construct that is being emitted. */
  compute: ComputeKind | undefined;
  private loopDepth = 0;

  constructor(
    private readonly module: AccModule,
    private readonly source: SourceEmitter<E>,
  ) {}

  /** Whether a compute construct or a loop construct is being emitted. */
  get isInConstruct(): boolean {
    return this.compute !== undefined || this.loopDepth > 0;
  }

  /** A directive that applies to a block. */
  block(directive: Directive<E>, emitBody: () => void, implied: readonly Implied[] = []): void {
    const compute = (clauses: ClauseEmitter<E>): void => this.inCompute(clauses, false, implied, emitBody);
    const blocks: Record<DirectiveWith<{ appliesTo: "block" }>, typeof compute> = {
      data: (clauses) => emitData(clauses, emitBody),
      host_data: (clauses) => emitHostData(clauses, emitBody),
      parallel: compute,
      serial: compute,
      kernels: compute,
    };
    this.emitBy(blocks, directive);
  }

  /** `loop`, or a combined construct. */
  loop(directive: Directive<E>, nest: LoopNest, implied: readonly Implied[] = []): void {
    const clauses = this.clauses(directive);
    const emit = (): void => emitLoop(clauses, nest, this.compute);
    this.loopDepth++;
    if (directive.name === "loop") emit();
    else this.inCompute(clauses, true, implied, emit);
    this.loopDepth--;
  }

  /**
   * A loop with no directive, inside a compute construct, as an `acc.loop` if it can be counted. `concurrent` is the
   * number of its indices if the language itself says that its iterations are independent.
   */
  implicitLoop(span: Span, nest: LoopNest, concurrent?: number): void {
    const parallelMode = concurrent && this.compute === "kernels" ? "independent" : "auto";
    const mode = this.compute === "serial" ? "seq" : parallelMode;
    const clauses = this.clauses({ name: "loop", span, clauses: [], valid: true });
    if (!emitImplicitLoop(clauses, nest, mode, concurrent ?? 1)) nest.emitPlain();
  }

  /** `enter data`, `exit data`, `update`, `wait`, `init`, `shutdown`, `set` or `cache`. */
  standalone(directive: Directive<E>): void {
    this.emitBy(executables, directive);
  }

  /** Emits one atomic access, or the two of a capture in the order that they happen. */
  atomic(directive: Directive<E>, accesses: readonly AtomicAccess[]): void {
    emitAtomic(this.clauses(directive), accesses);
  }

  /** `declare` in a procedure. Call the result at each way out. */
  declare(directive: Directive<E>): () => void {
    return emitDeclare(this.clauses(directive));
  }

  private emitBy(
    table: Partial<Record<DirectiveName, (clauses: ClauseEmitter<E>) => void>>,
    directive: Directive<E>,
  ): void {
    const emit = table[directive.name];
    if (!emit) throw new Error(`'${directive.name}' was taken for another kind of directive`);
    emit(this.clauses(directive));
  }

  private clauses(directive: Directive<E>): ClauseEmitter<E> {
    return new ClauseEmitter(this.module, this.source, withStarSettled(directive));
  }

  private inCompute(
    clauses: ClauseEmitter<E>,
    combined: boolean,
    implied: readonly Implied[],
    emitBody: () => void,
  ): void {
    const outer = this.compute;
    this.compute = known(directives[clauses.directive.name].compute, "the kind of a compute construct");
    emitCompute(clauses, this.compute, combined, implied, emitBody);
    this.compute = outer;
  }
}
