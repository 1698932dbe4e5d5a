/** Deep copies of scalars, written inline since a GPU has no Fortran runtime. An allocatable component is part of its value. */
import * as fir from "../../dialects/fir/index.ts";
import type { Builder } from "../../ir/builder.ts";
import type { Type } from "../../ir/entity.ts";
import type { Value } from "../../ir/operation.ts";
import { DYNAMIC } from "../../ir/types.ts";
import type { Section } from "../memory.ts";
import { describeLike, extentsOf, forEachElement, free, lengthsOf, reserve } from "./data.ts";
import { characterOf } from "./types.ts";

export function isAllocatable(type: Type): boolean {
  return fir.isBox(type) && fir.unwrap(type).is(fir.HeapType);
}

function membersOf(type: Type): readonly fir.Member[] {
  return fir.elementType(type).as(fir.RecordType)?.members ?? [];
}

/** Whether a member of this type is an allocatable, or holds one. */
function ownsMemory(type: Type): boolean {
  return fir.isBox(type) ? isAllocatable(type) : hasAllocatables(type);
}

export function hasAllocatables(type: Type): boolean {
  return membersOf(type).some((member) => ownsMemory(member.type));
}

/**
 * Whether data can be copied inline: it is not polymorphic, and has no polymorphic or recursive allocatable component.
 */
export function isCopyable(type: Type, enclosing: readonly Type[] = []): boolean {
  const element = fir.elementType(type);
  if (type.is(fir.ClassType) || enclosing.includes(element)) return false;
  return membersOf(type).every(
    ({ type: member }) => !ownsMemory(member) || isCopyable(member, [...enclosing, element]),
  );
}

/** Runs `emit` on the descriptors at some addresses, if the first is allocated. */
export function ifAllocated(builder: Builder, addresses: readonly Value[], emit: (boxes: Value[]) => void): void {
  const boxes = addresses.map((address) => fir.load(builder, address));
  fir.buildIf(builder, fir.isAllocated(builder, boxes[0]), () => emit(boxes));
}

function forEachMember(
  builder: Builder,
  records: readonly Value[],
  wanted: (type: Type) => boolean,
  visit: (addresses: Value[], type: Type) => void,
): void {
  membersOf(records[0].type).forEach(({ type }, at) => {
    if (wanted(type))
      visit(
        records.map((record) => fir.memberAddress(builder, record, at)),
        type,
      );
  });
}

/** Takes the addresses of two descriptors. */
function allocateLike(builder: Builder, from: Value, to: Value): void {
  fir.store(builder, fir.load(builder, from), to);
  ifAllocated(builder, [from], ([model]) => {
    const box = describeLike(builder, model, reserve(builder, model, []).origin);
    fir.store(builder, box, to);
    allocateComponents(builder, model, box);
  });
}

/** Gives each element of `copy` allocatable components of its own, allocated where the original's are. */
export function allocateComponents(builder: Builder, original: Value, copy: Value, section: Section = []): void {
  if (!hasAllocatables(original.type)) return;
  forEachElement(builder, [original, copy], section, (records) =>
    forEachMember(builder, records, ownsMemory, ([from, to], type) =>
      fir.isBox(type) ? allocateLike(builder, from, to) : allocateComponents(builder, from, to),
    ),
  );
}

function release(builder: Builder, box: Value): void {
  freeComponents(builder, box);
  free(builder, box);
}

/** Gives the allocatable components of `copy` the original's status and bounds. Memory of the right shape is kept. */
export function matchComponents(builder: Builder, original: Value, copy: Value): void {
  if (!hasAllocatables(original.type)) return;
  const m = new fir.Arithmetic(builder);
  forEachElement(builder, [original, copy], [], (records) =>
    forEachMember(builder, records, ownsMemory, ([from, to], type) => {
      if (!fir.isBox(type)) return matchComponents(builder, from, to);
      const boxes = [from, to].map((address) => fir.load(builder, address));
      const [model, current] = boxes;
      const [wanted, given] = boxes.map((box) => [...extentsOf(builder, box), ...lengthsOf(builder, box)]);
      const fits = wanted.reduce(
        (all, size, at) => m.and(all, m.compare(size, "==", given[at])),
        m.and(fir.isAllocated(builder, model), fir.isAllocated(builder, current)),
      );
      const keep = (): void => {
        fir.store(builder, describeLike(builder, model, builder.value(fir.BoxAddrOp, { val: current })), to);
        matchComponents(builder, model, current);
      };
      fir.buildIf(builder, fits, keep, () => {
        ifAllocated(builder, [to], ([box]) => release(builder, box));
        allocateLike(builder, from, to);
      });
    }),
  );
}

export function freeComponents(builder: Builder, data: Value, section: Section = []): void {
  if (!hasAllocatables(data.type)) return;
  forEachElement(builder, [data], section, (records) =>
    forEachMember(builder, records, ownsMemory, (addresses, type) => {
      if (!fir.isBox(type)) return freeComponents(builder, addresses[0]);
      ifAllocated(builder, addresses, ([box]) => release(builder, box));
    }),
  );
}

/** Visits the address of each allocatable component that is allocated, outer before inner. */
export function forEachAllocated(
  builder: Builder,
  data: Value,
  section: Section,
  visit: (address: Value) => void,
): void {
  if (!hasAllocatables(data.type)) return;
  forEachElement(builder, [data], section, (records) =>
    forEachMember(builder, records, ownsMemory, ([address], type) => {
      if (!fir.isBox(type)) return forEachAllocated(builder, address, [], visit);
      ifAllocated(builder, [address], ([box]) => {
        visit(address);
        forEachAllocated(builder, box, [], visit);
      });
    }),
  );
}

/** Copies values between data of one shape, whose allocatable components already have the same shapes too. */
export function copyData(builder: Builder, from: Value, to: Value, section: Section = []): void {
  const [length] = lengthsOf(builder, from);
  forEachElement(builder, [from, to], section, (addresses) => {
    const [source, destination] = addresses;
    const type = fir.unwrap(source.type);
    if (length) {
      const letters = fir.ref(fir.array([DYNAMIC], fir.character(characterOf(type).kind, 1)));
      const [a, b] = addresses.map((address) => fir.convert(builder, address, letters));
      const m = new fir.Arithmetic(builder);
      copyData(builder, a, b, [[m.as(length.type, 0), m.sub(length, 1)]]);
    } else if (hasAllocatables(type)) {
      forEachMember(
        builder,
        addresses,
        () => true,
        ([a, b], member) => {
          if (isAllocatable(member)) ifAllocated(builder, [a, b], ([x, y]) => copyData(builder, x, y));
          else if (fir.isBox(member)) fir.store(builder, fir.load(builder, a), b);
          else copyData(builder, a, b);
        },
      );
    } else if (type.is(fir.RecordType) || type.is(fir.CharacterType)) {
      builder.create(fir.CopyOp, { source, destination, no_overlap: true });
    } else {
      fir.store(builder, fir.load(builder, source), destination);
    }
  });
}

/** Visits the numbers and logicals of several variables in step, through components and allocatables. */
export function forEachLeaf(
  builder: Builder,
  variables: readonly Value[],
  section: Section,
  visit: (addresses: readonly Value[]) => void,
): void {
  forEachElement(builder, variables, section, (addresses) => {
    if (!fir.unwrap(addresses[0].type).is(fir.RecordType)) return visit(addresses);
    const counts = (type: Type): boolean =>
      (!fir.isBox(type) || isAllocatable(type)) &&
      !fir.elementType(type).is(fir.CharacterType) &&
      !type.is(fir.BoxProcType);
    forEachMember(builder, addresses, counts, (members, type) => {
      if (fir.isBox(type)) ifAllocated(builder, members, (boxes) => forEachLeaf(builder, boxes, [], visit));
      else forEachLeaf(builder, members, [], visit);
    });
  });
}
