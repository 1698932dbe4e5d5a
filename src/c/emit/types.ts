/** The CIR type of each C type. A variable-length array has the type of its first element of fixed size. */
import { alignUp } from "../../ir/alignment.ts";
import * as cir from "../../dialects/cir/index.ts";
import type { Type as IrType } from "../../ir/entity.ts";
import type { CpuTarget } from "../../source/cpu-targets.ts";
import { known } from "../../source/invariant.ts";
import { remembered } from "../../source/maps.ts";
import { isBool, isVariablySized } from "../model/types.ts";
import type { Field, FloatType, FunctionType, RecordDefinition, Type } from "../model/types.ts";

const floatTypes: Record<Exclude<FloatType["name"], "long double">, IrType> = {
  _Float16: cir.half,
  float: cir.float,
  double: cir.double,
  __float128: cir.quad,
};

/** Whether the C++ ABI passes and returns a type by address. */
export function isIndirect(type: Type): boolean {
  return type.kind === "record" && type.record.indirect;
}

export function isAggregate(type: Type): boolean {
  return type.kind === "record" || type.kind === "array";
}

/** Returns the target of a type that must be a pointer. */
export function targetOf(type: Type): Type {
  if (type.kind !== "pointer") throw new Error(`expected a pointer, but got a type of the kind '${type.kind}'`);
  return type.target;
}

export function bytesSpanned({ start, width }: NonNullable<Field["bits"]>): number {
  return Math.ceil((start + width) / 8);
}

interface Member {
  readonly type: IrType;
  readonly offset: number;
  readonly field?: Field;
}

export class TypeLowering {
  hasComplex = false;
  private readonly types = new Map<Type, IrType>();
  private readonly records = new Map<RecordDefinition, IrType<cir.RecordBody>>();
  private readonly memberIndices = new Map<Field, number>();
  private readonly names = new Map<string, number>();
  /**
   * The records that have only been pointed to so far. They are laid out last, since they may contain the current one.
   */
  private readonly deferred: RecordDefinition[] = [];

  constructor(private readonly target: CpuTarget) {}

  /** Whether a function is given the address for its result otherwise than as an ordinary argument. */
  usesResultRegister({ result }: FunctionType): boolean {
    return this.target.hasResultRegister && isIndirect(result);
  }

  of(type: Type): IrType {
    const found = this.types.get(type);
    if (found) return found;
    const lowered = this.lower(type);
    for (let record = this.deferred.pop(); record; record = this.deferred.pop()) this.complete(record);
    return lowered;
  }

  pointerTo(type: Type): IrType {
    return cir.pointerTo(this.of(type));
  }

  /**
   * Returns a field's index in its CIR record. A bit-field, a base class or a member that overlaps others has none, and
   * is reached by its offset.
   */
  memberIndex(field: Field): number | undefined {
    return this.memberIndices.get(field);
  }

  /** Creates a record type with a name that no other has. */
  newRecord(tag: cir.RecordBody["tag"], wanted: string): IrType<cir.RecordBody> {
    const count = this.names.get(wanted) ?? 0;
    this.names.set(wanted, count + 1);
    return cir.RecordType.get({ tag, name: count === 0 ? wanted : `${wanted}.${count}` });
  }

  private lower(type: Type): IrType {
    return remembered(this.types, type, () => this.convert(type));
  }

  private convert(type: Type): IrType {
    switch (type.kind) {
      case "void":
      case "unknown":
        return cir.voidType;
      case "integer":
        return isBool(type) ? cir.bool : cir.int(type.signed, 8 * type.size);
      case "float":
        return type.name === "long double" ? cir.longDoubles[this.target.longDouble] : floatTypes[type.name];
      case "complex":
        this.hasComplex = true;
        return cir.ComplexType.get(this.lower(type.element));
      case "pointer":
        return cir.pointerTo(this.lower(type.target));
      case "array":
        return isVariablySized(type)
          ? this.lower(type.element)
          : cir.arrayOf(this.lower(type.element), type.length ?? 0);
      case "function":
        return cir.FunctionType.get(this.prototype(type));
      case "record": {
        const { record } = type;
        return remembered(this.records, record, () => {
          this.deferred.push(record);
          return this.newRecord(record.tag, record.name || "anon");
        });
      }
    }
  }

  /** An indirect result's address is the first argument, and is returned. */
  private prototype({ result, parameters, variadic, prototyped }: FunctionType): cir.Prototype {
    const passed = (type: Type): IrType => (isIndirect(type) ? cir.pointerTo(this.lower(type)) : this.lower(type));
    return {
      inputs: (isIndirect(result) ? [result, ...parameters] : parameters).map(passed),
      result: result.kind === "void" ? undefined : passed(result),
      variadic: variadic || !prototyped,
    };
  }

  /** The fields of base classes are members of the derived one. Adjacent bit-fields are one array of bytes. */
  private membersOf(record: RecordDefinition, origin = 0, isBase = false): Member[] {
    const members: Member[] = [];
    for (const field of record.fields) {
      if (field.virtual && isBase) continue;
      const offset = origin + field.offset;
      let inner = field.type;
      while (inner.kind === "array") inner = inner.element;
      if ((field.base || field.overlaps) && inner.kind === "record") {
        for (const { type, offset: at } of this.membersOf(inner.record, offset, true))
          members.push({ type, offset: at });
      } else if (!field.bits) {
        members.push({ type: this.lower(field.type), offset, field });
        if (inner.kind === "record") this.complete(inner.record);
      } else if (field.name !== undefined || this.target.countsUnnamedBitFields) {
        const last = record.tag === "union" ? undefined : members.at(-1);
        const sharesByte = last !== undefined && last.offset + cir.sizeOf(last.type) > offset;
        if (sharesByte) members.pop();
        const start = sharesByte ? last.offset : offset;
        members.push({ type: cir.arrayOf(cir.u8i, offset + bytesSpanned(field.bits) - start), offset: start });
      }
    }
    return members;
  }

  private complete(record: RecordDefinition): void {
    const body = known(this.records.get(record), "a record's CIR type").params;
    if (body.members || !record.complete) return;
    const placed = this.membersOf(record).sort((a, b) => a.offset - b.offset);
    const natural = placed.reduce((most, { type }) => Math.max(most, cir.naturalAlignment(type)), 1);
    const packed = natural > record.alignment || placed.some(({ type, offset }) => offset % cir.naturalAlignment(type));
    const isUnion = record.tag === "union";
    const members: IrType[] = [];
    let end = 0;
    for (const { type, offset, field } of placed) {
      if (offset < end && !isUnion) continue;
      if (offset > alignUp(end, packed ? 1 : cir.naturalAlignment(type))) members.push(cir.padding(offset - end));
      if (field) this.memberIndices.set(field, members.length);
      members.push(type);
      end = Math.max(end, offset + cir.sizeOf(type));
    }
    const implied = packed ? 1 : natural;
    if (alignUp(end, implied) < record.size) members.push(cir.padding(record.size - (isUnion ? 0 : end)));
    const statesMembers = this.target.passesByMemberAlignment && record.memberAlignment !== record.alignment;
    Object.assign(body, {
      members,
      packed,
      isVector: record.lanes !== undefined,
      alignment: record.alignment === implied ? undefined : record.alignment,
      memberAlignment: statesMembers ? record.memberAlignment : undefined,
    });
  }
}
