/**
 * The lambdas and other objects that a compute construct takes from outside, and that hold references to host memory.
 *
 * A lambda without state of its own is copied in the construct, and the copy is given device addresses. Where it refers to
 * a variable that the construct also names, it gets whatever that name means at the call, so it follows the clauses.
 * Any other object stays one object, and the runtime attaches its references.
 */
import * as acc from "../../../dialects/acc/index.ts";
import * as cir from "../../../dialects/cir/index.ts";
import { Integers } from "../../../dialects/integers.ts";
import { countedBounds, REFERENT } from "../../../hosts/flat-storage.ts";
import { TypeAttr, unit } from "../../../ir/attributes.ts";
import type { Value } from "../../../ir/operation.ts";
import { makesCopies, type ClauseName } from "../../../openacc/clauses.ts";
import { directives } from "../../../openacc/directives.ts";
import type { Implied } from "../../../openacc/emit/index.ts";
import { load } from "../../model/build.ts";
import type { Expr } from "../../model/expressions.ts";
import { sizeOf } from "../../model/layout.ts";
import type { DirectiveStmt } from "../../model/statements.ts";
import type { Variable } from "../../model/symbols.ts";
import {
  isClosure,
  CONST,
  innermostElement,
  isArithmetic,
  isComplete,
  isReference,
  type Field,
  type Type,
} from "../../model/types.ts";
import { emitAddress } from "../access.ts";
import { unsupported, type BindingKey, type FunctionEmitter } from "../function.ts";
import { emitValue } from "../values.ts";
import { dataReference } from "./data.ts";
import { isThis } from "./paths.ts";
import { reachOf, type Reach } from "./reach.ts";

export function setName(value: Value, name: string): void {
  value.definingOp?.setAttribute(acc.VarNameAttr.name, acc.VarNameAttr.get(name));
}

function cannotChange(type: Type): boolean {
  const element = innermostElement(type);
  return (element.qualifiers & CONST) !== 0 && !(element.kind === "record" && element.record.hasMutable);
}

/** Loads a pointer, and marks what it points to as a variable. `type` is that of the pointer or the reference. */
export function loadAsVariable(f: FunctionEmitter, addr: Value, name: string, type?: Type): Value {
  const pointer = f.builder.value(cir.LoadOp, { addr });
  pointer.definingOp?.setAttribute(REFERENT, TypeAttr.get(cir.targetOf(pointer.type)));
  if (type?.kind === "pointer" && cannotChange(type.target)) pointer.definingOp?.setAttribute(acc.CONST_REFERENT, unit);
  setName(pointer, name);
  return pointer;
}

export function asVariable(f: FunctionEmitter, address: Value, name: string): Value {
  return loadAsVariable(f, f.spill(address, name), name);
}

function fieldsOf(type: Type): readonly Field[] {
  return type.kind === "record" && type.record.tag !== "union"
    ? type.record.fields.filter((each) => !each.virtual)
    : [];
}

/** What a reference, or a lambda's `this`, refers to. */
function referentOf({ name, type }: Field): Type | undefined {
  if (type.kind !== "pointer" || type.target.kind === "function") return undefined;
  return isReference(type) || name === "this" ? type.target : undefined;
}

function mayHoldAddresses(closure: Type): boolean {
  return fieldsOf(closure).some(({ type }) => type.kind === "pointer" || type.kind === "record");
}

/** Whether calling a lambda may change it, or a lambda that it holds. */
function hasState(type: Type): boolean {
  if (type.kind !== "record" || !type.record.closure) return false;
  const { isMutable, fields } = type.record;
  return (isMutable === true && fields.some((each) => !referentOf(each))) || fields.some((each) => hasState(each.type));
}

/** A variable of the function at hand, as the construct names it. */
export interface Mention {
  readonly key: BindingKey;
  readonly expr: Expr;
  /** The clauses that name it, on the construct or within it. `private` also stands for being a loop's variable. */
  readonly clauses: Set<ClauseName>;
  /** Whether one of them is the construct's own `firstprivate`. */
  isPrivate: boolean;
}

type Patch = (object: Value) => void;

export class Closures {
  readonly implied: Implied[] = [];
  private readonly onEntry: (() => void)[] = [];
  private readonly shared = new Set<Mention>();
  private found: Reach | undefined;

  constructor(
    private readonly f: FunctionEmitter,
    private readonly construct: DirectiveStmt,
    private readonly mentions: ReadonlyMap<Variable, Mention>,
  ) {}

  private get reach(): Reach {
    this.found ??= reachOf(this.construct);
    return this.found;
  }

  /** Call this before the construct, for each thing that it names. */
  prepare({ key, expr, clauses, isPrivate }: Mention): void {
    const { f } = this;
    const { type } = expr;
    // A lambda is code rather than data, so `default(present)` does not ask for it.
    if (isClosure(type) && clauses.size === 0)
      this.implied.push({ ...dataReference(f, expr, "copy"), readOnly: !hasState(type) });
    if (type.kind !== "record") {
      const object =
        isThis(expr) && type.kind === "pointer" && this.holdsReferences(type.target) ? type.target : undefined;
      return object && this.attach(emitValue(f, load(expr)), object, expr);
    }
    const holdsAddresses = isClosure(type) ? mayHoldAddresses(type) : this.holdsReferences(type);
    if (!holdsAddresses) return;
    if (!isPrivate && (!isClosure(type) || hasState(type))) return this.attach(emitAddress(f, expr), type, expr);
    const { once, atEachCall } = this.translate(emitAddress(f, expr), type, expr);
    const prepared = (object: Value, patches: readonly Patch[]): Value =>
      isPrivate ? patched(object, patches) : this.copyOf(object, type, patches);
    this.onEntry.push(() => {
      const object = prepared(emitAddress(f, expr), once);
      f.rebind(key, object);
      if (atEachCall.length === 0) return;
      f.substitute(key, () =>
        isClosure(type) && !hasState(type) ? this.copyOf(object, type, atEachCall) : patched(object, atEachCall),
      );
    });
  }

  /** Call this at the start of the construct's region. */
  enter(): void {
    for (const step of this.onEntry.splice(0)) step();
  }

  private copyOf(src: Value, type: Type, patches: readonly Patch[]): Value {
    const dst = this.f.temporary(type, "lambda");
    this.f.builder.create(cir.CopyOp, { dst, src });
    return patched(dst, patches);
  }

  private fieldAddress(object: Value, { offset, type }: Field): Value {
    return cir.atOffset(this.f.builder, object, offset, this.f.type(type));
  }

  /** Reads the host addresses in a lambda now, and gives the code that puts the device's into a copy of it. */
  private translate(address: Value, type: Type, at: Expr): { once: Patch[]; atEachCall: Patch[] } {
    const { f } = this;
    const patches = { once: new Array<Patch>(), atEachCall: new Array<Patch>() };
    for (const field of fieldsOf(type)) {
      const { name = "", type: held } = field;
      const addr = (): Value => this.fieldAddress(address, field);
      const storing =
        (value: () => Value): Patch =>
        (object) => {
          f.builder.create(cir.StoreOp, {
            value: f.fit(value(), f.type(held)),
            addr: this.fieldAddress(object, field),
          });
        };
      const referent = referentOf(field);
      const mention = field.captures && this.mentions.get(field.captures);
      if (isClosure(held) || this.holdsReferences(held)) {
        const inner = this.translate(addr(), held, at);
        const inField =
          (patch: Patch): Patch =>
          (object) =>
            patch(this.fieldAddress(object, field));
        patches.once.push(...inner.once.map(inField));
        patches.atEachCall.push(...inner.atEachCall.map(inField));
      } else if (mention) {
        if (this.leavesResultIn(field, mention)) this.share(mention);
        patches.atEachCall.push(
          storing(() => (isThis(mention.expr) ? emitValue(f, load(mention.expr)) : emitAddress(f, mention.expr))),
        );
      } else if (!isClosure(type) && !this.isFollowed(field)) {
        continue;
      } else if (referent) {
        // As an array of one, a number is shared with the host, as a capture by reference means.
        const shared = isArithmetic(referent) ? cir.arrayOf(f.type(referent), 1) : f.type(referent);
        const target = loadAsVariable(f, f.fit(addr(), cir.pointerTo(cir.pointerTo(shared))), name, held);
        if (isClosure(referent) && !hasState(referent)) {
          const { once, atEachCall } = this.translate(target, referent, at);
          const copy = storing(() => this.copyOf(target, referent, [...once, ...atEachCall]));
          patches[atEachCall.length > 0 ? "atEachCall" : "once"].push(copy);
        } else {
          this.attach(target, referent, at);
          patches.once.push(storing(() => target));
        }
      } else if (held.kind === "pointer" && held.target.kind !== "function") {
        const variable = asVariable(f, addr(), name);
        patches.once.push(storing(() => f.builder.value(cir.LoadOp, { addr: variable })));
      }
    }
    return patches;
  }

  /** In `serial`, a scalar that a lambda sets is no thread's own, so it is copied back and is not `firstprivate`. */
  private leavesResultIn(field: Field, { expr }: Mention): boolean {
    const isSerial = directives[this.construct.directive.name].compute === "serial";
    return isSerial && isArithmetic(expr.type) && this.reach.written.has(field);
  }

  private share(mention: Mention): void {
    if (mention.clauses.size > 0 || this.shared.has(mention)) return;
    this.shared.add(mention);
    this.implied.push(dataReference(this.f, mention.expr, "copy"));
  }

  private isFollowed(field: Field): boolean {
    const referent = referentOf(field);
    return referent !== undefined && isComplete(referent) && this.reach.used.has(field);
  }

  private holdsReferences(type: Type): boolean {
    return fieldsOf(type).some((field) => this.isFollowed(field) || this.holdsReferences(field.type));
  }

  /** Copies the referents of an object's references to the device, and attaches the references. `outer` ends cycles. */
  private attach(address: Value, type: Type, at: Expr, outer: readonly Field[] = []): void {
    const { f } = this;
    for (const field of fieldsOf(type)) {
      const referent = referentOf(field);
      if (!referent && this.holdsReferences(field.type))
        this.attach(this.fieldAddress(address, field), field.type, at, outer);
      if (!referent || !this.isFollowed(field) || outer.includes(field)) continue;
      const mention = field.captures && this.mentions.get(field.captures);
      const isWritten = !isArithmetic(referent) || this.reach.written.has(field);
      if (mention && [...mention.clauses].some(makesCopies)) {
        unsupported(at, `a 'mutable' lambda that gangs share, and that refers to the private '${field.name}',`);
      }
      const changes = isWritten || (field.captures !== undefined && this.reach.written.has(field.captures));
      if (mention && changes && isArithmetic(referent)) this.share(mention);
      const pointerAddress = this.fieldAddress(address, field);
      const variable = f.builder.value(cir.LoadOp, { addr: pointerAddress });
      this.implied.push({
        variable,
        varType: cir.targetOf(variable.type),
        bounds: countedBounds(f.builder, new Integers(f.builder).of(1), sizeOf(referent)),
        pointerAddress,
        name: field.name ?? "",
        readOnly: !isWritten || cannotChange(referent),
        rebind() {},
      });
      this.attach(variable, referent, at, [...outer, field]);
    }
  }
}

function patched(object: Value, patches: readonly Patch[]): Value {
  for (const patch of patches) patch(object);
  return object;
}
