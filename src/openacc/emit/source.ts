/** What the acc emitter asks of a front end while it emits a procedure. */
import type { Range } from "../../dialects/acc/trip-count.ts";
import type { Storage } from "../../hosts/host.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Type } from "../../ir/entity.ts";
import type { Block, Operation, Value } from "../../ir/operation.ts";
import type { ClauseName } from "../clauses.ts";

/** A variable or section in a clause, as a data op needs it. docs/architecture.md gives each language's conventions. */
export interface DataReference {
  /** Its address or descriptor. */
  readonly variable: Value;
  readonly varType: Type;
  /** `acc.bounds` values, innermost first. None for a whole variable. */
  readonly bounds: readonly Value[];
  /** The address of the pointer through which it was reached, for attaching. */
  readonly pointerAddress?: Value;
  /** The operand as it is written, as a byte string. */
  readonly name: string;
  /** The front end's symbol, if this is a named variable or a section of one, and not a member. */
  readonly symbol?: object;
  /** Whether it lies in memory that cannot be written, even with the bytes that it already holds. */
  readonly readOnly?: boolean;
  /** Only where the host dialect's own `storage` will not do, as for a class with constructors. */
  readonly storage?: Storage;
  /** Whether it is the address of a descriptor, whose contents the device needs whatever the clause. */
  readonly described?: boolean;
  /** The op that defines the variable, for `declare` to mark. */
  readonly definition?: Operation;
  /** Makes the variable's name mean a data op's result, from the builder's position to the end of `inRegion`. */
  rebind(replacement: Value): void;
}

/** Data that a compute construct shares with the host for the procedures that it calls, unless a clause says otherwise. */
export type Implied = DataReference;

/** Where a `guard` is false, nothing that may fault or have an effect is evaluated. A value is then zero, and data absent. */
export interface SourceEmitter<E> {
  readonly builder: Builder;
  /**
   * Only C and C++ have it, and their ops then take Clang's form in place of Flang's: clauses are evaluated as they are
   * written, exits are in reverse, and sizes that must be constant are `i64`.
   */
  readonly clang?: { mayFault(expr: E): boolean };
  /** The value of an integer expression, in a builtin type. */
  integer(expr: E, guard?: Value): Value;
  /** An `i1`. */
  condition(expr: E, guard?: Value): Value;
  /** Several for a common block, and none for a named constant. */
  data(expr: E, clause: ClauseName, guard?: Value): readonly DataReference[];
  /**
   * Runs `emit` while the builder is in a new region, whose entry block is given. Variables declared there are
   * allocated there, and what `rebind` did there is undone afterwards.
   */
  inRegion(entry: Block, emit: () => void): void;
}

/** A loop whose trip count can be computed before it starts. */
export interface CountedLoop extends Range {
  /** The loop variable, unless the loop itself declares it. */
  readonly counter?: DataReference;
  /** Whether the program may read the loop variable after the loop. Only a loop without a directive honours this. */
  readonly keepsFinalValue?: boolean;
  /** Gives the loop variable the value that goes with this value of the induction variable. */
  assign(induction: Value): void;
}

export interface CountedNest {
  /** The loops, outermost first. */
  readonly loops: readonly CountedLoop[];
  /** The innermost body, between whatever `collapse(force:)` lets stand around it. */
  emitBody(): void;
}

export interface LoopNest {
  /**
   * Evaluates the bounds of the outermost `depth` loops. If they are not counted loops, it emits nothing and returns
   * undefined.
   */
  count(depth: number): CountedNest | undefined;
  /** Emits it as it would be without a directive. */
  emitPlain(): void;
}

/** One access of an `atomic` construct, with its addresses and other operands already evaluated. */
export type AtomicAccess = { readonly x: Value; readonly type: Type } & (
  | {
      readonly kind: "read";
      /** Points to x's type, or to one that the host's `store` converts to. */ readonly v: Value;
    }
  | { readonly kind: "write"; readonly value: Value }
  | { readonly kind: "update"; /** Must stay in one block and touch no memory. */ compute(old: Value): Value }
);
