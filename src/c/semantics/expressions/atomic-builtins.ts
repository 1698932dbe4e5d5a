/** GCC's `__atomic` and `__sync` builtins. Every memory order is taken as the strongest. */
import type { Span } from "../../../source/text.ts";
import { addressOf, builtinExpr, convert, dereference, integerExpr, load } from "../../model/build.ts";
import type { ArithmeticOperator, Expr } from "../../model/expressions.ts";
import { sizeOf } from "../../model/layout.ts";
import * as types from "../../model/types.ts";
import type { Type } from "../../model/types.ts";
import { mayHaveEffects } from "../../model/walk.ts";
import { quoted, type Sema } from "../sema.ts";
import { integerOfSize } from "./arithmetic.ts";
import { takes, type Builtin } from "./builtin-definition.ts";
import { callLibrary } from "./calls.ts";
import { convertExplicitly, convertImplicitly, discarded, materialize } from "./conversions.ts";
import { arithmetic, assignment, comparison, holding, sequence, unaryOperation } from "./operators.ts";
import { bitCast } from "./queries.ts";

const FETCHES = { add: "+", sub: "-", and: "&", or: "|", xor: "^", nand: "&" } as const;
const FETCH_NAMES = ["add", "sub", "and", "or", "xor", "nand"] as const;

/** One operation on the scalar that the first argument points to. */
class Access {
  constructor(
    readonly sema: Sema,
    readonly pointer: Expr,
    readonly type: Type,
    readonly span: Span,
    /** Whether the object is a record, which is handled as an integer of its size. */
    readonly isPunned = false,
  ) {}

  value(expr: Expr): Expr {
    return this.isPunned
      ? bitCast(this.sema, this.type, expr, this.span)
      : convertImplicitly(this.sema, expr, this.type);
  }

  /** Dereferences another pointer argument as an object of the same type. */
  at(pointer: Expr): Expr {
    return dereference(convert(pointer, types.pointerTo(this.type)));
  }

  load(): Expr {
    return builtinExpr("atomic_load", this.type, [this.pointer], this.span);
  }

  store(value: Expr): Expr {
    return builtinExpr("atomic_store", types.voidType, [this.pointer, this.value(value)], this.span);
  }

  exchange(value: Expr): Expr {
    return builtinExpr("atomic_exchange", this.type, [this.pointer, this.value(value)], this.span);
  }

  compareExchange(expected: Expr, desired: Expr): Expr {
    const given = [this.pointer, addressOf(this.at(expected)), this.value(desired)];
    return builtinExpr("atomic_compare_exchange", types.boolType, given, this.span);
  }

  /** Stores a result through the pointer `target`. */
  into(target: Expr, result: Expr): Expr {
    const size = integerExpr(sizeOf(this.type), types.sizeType, this.span);
    const untyped = (pointer: Expr): Expr => convert(pointer, types.voidPointerType);
    if (this.isPunned)
      return discarded(
        callLibrary(this.sema, "memcpy", [untyped(target), untyped(addressOf(materialize(result))), size], this.span),
      );
    return discarded(assignment(this.sema, "=", this.at(target), result, this.span));
  }

  /** Arithmetic on a pointer is in bytes. */
  fetch(name: keyof typeof FETCHES, amount: Expr, givesNew: boolean): Expr {
    const { sema, span } = this;
    const type = this.type.kind === "pointer" ? types.longType : this.type;
    const pointer = convert(this.pointer, types.pointerTo(type));
    return holding(convertImplicitly(sema, amount, type), (operand) => {
      const old = builtinExpr(`atomic_fetch_${name}`, type, [pointer, operand], span);
      if (!givesNew) return convert(old, this.type);
      const result = arithmetic(sema, FETCHES[name] satisfies ArithmeticOperator, old, operand, span);
      return convert(name === "nand" ? unaryOperation(sema, "~", result, span) : result, this.type);
    });
  }
}

function access(count: number, expand: (access: Access, given: Expr[]) => Expr, takesRecords = false): Builtin {
  return takes(count, (sema, [pointer, ...given], span) => {
    const type = pointer.type.kind === "pointer" ? pointer.type.target.unqualified : types.voidType;
    if (type.kind === "record" || type.kind === "complex") {
      const bits = takesRecords ? integerOfSize(sizeOf(type), false) : undefined;
      if (!bits) return sema.unsupported(span, `this atomic operation on ${quoted(type)}`);
      return expand(new Access(sema, convert(pointer, types.pointerTo(bits)), bits, span, true), given);
    }
    if (!types.isScalar(type)) return sema.mistyped(pointer.span, "this must point to a number or a pointer", pointer);
    return expand(new Access(sema, convert(pointer, types.pointerTo(type)), type, span), given);
  });
}

function compareAndSwap(givesOld: boolean): Builtin {
  return access(3, (x, [old, desired]) =>
    holding(addressOf(materialize(x.value(old))), (expected) => {
      const swapped = x.compareExchange(expected, desired);
      return givesOld ? sequence(swapped, load(x.at(expected))) : swapped;
    }),
  );
}

function flag(count: number, expand: (access: Access, one: (value: number) => Expr) => Expr): Builtin {
  return takes(count, (sema, [pointer], span) => {
    const bytes = convertExplicitly(sema, pointer, types.pointerTo(types.signedCharType), span);
    return expand(new Access(sema, bytes, types.signedCharType, span), (value) =>
      integerExpr(value, types.signedCharType, span),
    );
  });
}

/** The result does not depend on the last `count` operands, such as memory orders, but their side effects still happen. */
function withUnusedOperands({ arity, expand }: Builtin, count: number): Builtin {
  return {
    arity,
    expand(sema, given, span) {
      const effects = given.slice(-count).filter(mayHaveEffects);
      return effects.reduceRight((rest, effect) => sequence(effect, rest), expand(sema, given, span));
    },
  };
}

export function atomicBuiltin(name: string): Builtin | undefined {
  const fence = (count: number): Builtin =>
    takes(count, (_, __, span) => builtinExpr("atomic_fence", types.voidType, [], span));
  const lockFree = takes(2, (sema, [size], span) =>
    comparison(sema, "<=", size, integerExpr(8, types.intType, span), span),
  );
  const table: Record<string, Builtin> = {
    __atomic_load_n: access(2, (x) => x.load()),
    __atomic_load: access(3, (x, [target]) => x.into(target, x.load()), true),
    __atomic_store_n: access(3, (x, [value]) => x.store(value)),
    __atomic_store: access(3, (x, [source]) => x.store(x.at(source)), true),
    __atomic_exchange_n: access(3, (x, [value]) => x.exchange(value)),
    __atomic_exchange: access(4, (x, [source, target]) => x.into(target, x.exchange(x.at(source))), true),
    __atomic_compare_exchange_n: access(6, (x, [expected, desired]) => x.compareExchange(expected, desired)),
    __atomic_compare_exchange: access(6, (x, [expected, desired]) => x.compareExchange(expected, x.at(desired)), true),
    __atomic_test_and_set: flag(2, (x, byte) => convert(x.exchange(byte(1)), types.boolType)),
    __atomic_clear: flag(2, (x, byte) => x.store(byte(0))),
    __atomic_thread_fence: fence(1),
    __atomic_signal_fence: fence(1),
    __atomic_always_lock_free: lockFree,
    __atomic_is_lock_free: lockFree,
    __sync_synchronize: fence(0),
    __sync_lock_test_and_set: access(2, (x, [value]) => x.exchange(value)),
    __sync_lock_release: access(1, (x) => x.store(integerExpr(0, types.intType, x.span))),
    __sync_bool_compare_and_swap: compareAndSwap(false),
    __sync_val_compare_and_swap: compareAndSwap(true),
  };
  for (const operation of FETCH_NAMES) {
    const fetch = (count: number, givesNew: boolean): Builtin =>
      access(count, (x, [amount]) => x.fetch(operation, amount, givesNew));
    table[`__atomic_fetch_${operation}`] = fetch(3, false);
    table[`__atomic_${operation}_fetch`] = fetch(3, true);
    table[`__sync_fetch_and_${operation}`] = fetch(2, false);
    table[`__sync_${operation}_and_fetch`] = fetch(2, true);
  }
  if (!Object.hasOwn(table, name)) return undefined;
  if (name.startsWith("__sync")) return table[name];
  return withUnusedOperands(table[name], name.includes("compare_exchange") ? 3 : 1);
}
