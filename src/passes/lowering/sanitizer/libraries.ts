/**
 * Describes what library calls read and write. For any other library, the sanitizer detects writes by the changed
 * values, and misses reads.
 */
import * as fir from "../../../dialects/fir/index.ts";
import { Integers, type Term } from "../../../dialects/integers.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import { memoryOf } from "../../../hosts/index.ts";
import { Builder } from "../../../ir/builder.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { i32, i64, i8 } from "../../../ir/types.ts";
import { addressedSymbol, outermostValue, viewsOf } from "../../analysis/variables.ts";
import { rawPointer } from "../../host-access.ts";
import type { MemoryUse, SanitizerTools } from "./accesses.ts";
import { placeFlags, UNNAMED, type Places } from "./places.ts";

/**
 * A buffer's use, the argument position of its address, and the positions of the factors of its size. Without factors,
 * the argument is a descriptor.
 */
type Buffer = readonly [use: "reads" | "writes", address: number, ...factors: number[]];

const copying: readonly Buffer[] = [
  ["reads", 1, 2],
  ["writes", 0, 2],
];

const buffers: readonly (readonly [RegExp, readonly Buffer[]])[] = [
  [/^(?:llvm\.)?mem(?:cpy|move|pcpy)\b/, copying],
  [/^(?:llvm\.)?memset\b/, [["writes", 0, 2]]],
  [/^bzero$/, [["writes", 0, 1]]],
  [
    /^(?:memcmp|bcmp)$/,
    [
      ["reads", 0, 2],
      ["reads", 1, 2],
    ],
  ],
  [/^fwrite(?:_unlocked)?$/, [["reads", 0, 1, 2]]],
  [
    /^qsort(?:_r)?$/,
    [
      ["reads", 0, 1, 2],
      ["writes", 0, 1, 2],
    ],
  ],
  [/^fread(?:_unlocked)?$/, [["writes", 0, 1, 2]]],
  [/^p?write(?:64)?$/, [["reads", 1, 2]]],
  [/^_FortranAioOutputDescriptor$/, [["reads", 1]]],
  [/^_FortranAioOutputAscii$/, [["reads", 1, 2]]],
  [/^_FortranAioInputDescriptor$/, [["writes", 1]]],
  [/^_FortranARandomNumber$/, [["writes", 0]]],
  [/^_FortranA(?:Assign\w*|Pack|Unpack|Spread|Transfer\w*|Findloc\w*|Norm2Dim|Eoshift\w*)$/, [["reads", 1]]],
  [
    /^_FortranACharacterCompareScalar1$/,
    [
      ["reads", 0, 2],
      ["reads", 1, 3],
    ],
  ],
  [
    /^_FortranACharacterCompare$/,
    [
      ["reads", 1],
      ["reads", 2],
    ],
  ],
  [/^_FortranANorm2_/, [["reads", 0]]],
];

/** Strips the conversions of an argument to the callee's parameter type. */
export function beforeConversion(value: Value): Value {
  return value.definingOp?.is(fir.ConvertOp) ? beforeConversion(value.definingOp.operands[0]) : value;
}

/** Whether an address points into a variable that holds only numbers, and so has no padding that may stay unset. */
function isInPlainArray(address: Value, { host, symbols }: SanitizerTools): boolean {
  const maker = outermostValue(address).definingOp;
  const storage = symbols.get(addressedSymbol(maker) ?? "") ?? maker;
  let type = storage && host.storedType(storage);
  while (type?.is(llvm.ArrayType)) type = type.params.element;
  return type !== undefined && type !== i8 && !type.is(llvm.StructType);
}

export function usesByLibrary(call: Operation, name: string, tools: SanitizerTools): MemoryUse[] {
  const { operands } = call;
  const listed = buffers.find(([pattern]) => pattern.test(name))?.[1] ?? [];
  const movesBytes = !name.startsWith("_Fortran");
  const isOutput = name.includes("write");
  return listed.flatMap(([use, address, ...factors]) => {
    if ([address, ...factors].some((at) => at >= operands.length)) return [];
    const math = new Integers(Builder.before(call));
    const size =
      factors.length > 0 ? factors.reduce<Term>((product, at) => math.multiply(product, operands[at]), 1) : undefined;
    return {
      address: size === undefined ? beforeConversion(operands[address]) : operands[address],
      writes: use === "writes",
      size,
      flags: movesBytes && !(isOutput && isInPlainArray(operands[address], tools)) ? placeFlags.aggregate : 0,
      mask: name === "_FortranAPack" ? beforeConversion(operands[2]) : undefined,
    };
  });
}

/**
 * A message's use, and the argument positions of its buffer, count and datatype. A buffer that only some ranks use is
 * not listed.
 */
type Message = readonly [use: "reads" | "writes", buffer: number, count: number, datatype: number];

const messages: readonly (readonly [RegExp, readonly Message[]])[] = [
  [/^i?[bsr]?send$/, [["reads", 0, 1, 2]]],
  [/^i?recv$/, [["writes", 0, 1, 2]]],
  [
    /^sendrecv$/,
    [
      ["reads", 0, 1, 2],
      ["writes", 5, 6, 7],
    ],
  ],
  [
    /^sendrecv_replace$/,
    [
      ["reads", 0, 1, 2],
      ["writes", 0, 1, 2],
    ],
  ],
  [
    /^i?(?:allreduce|scan)$/,
    [
      ["reads", 0, 2, 3],
      ["writes", 1, 2, 3],
    ],
  ],
  [/^i?reduce$/, [["reads", 0, 2, 3]]],
  [/^i?(?:(?:all)?gatherv?|alltoall)$/, [["reads", 0, 1, 2]]],
  [/^file_write(?:_all)?$/, [["reads", 1, 2, 3]]],
  [/^file_write_at(?:_all)?$/, [["reads", 2, 3, 4]]],
];

function nameOfBuffer(buffer: Value, places: Places): string {
  const part = viewsOf(buffer).find((view) => view.definingOp?.definition.roles.partOf);
  return places.elementOf(part ?? buffer, buffer.definingOp?.location).name;
}

/**
 * The functions that write part of a buffer, where no argument says how much. The numbers are the positions of the
 * first and last such buffers.
 */
const fillers: readonly (readonly [RegExp, first: number, last?: number])[] = [
  [/^(?:__isoc\d+_)?scanf$/, 1, Infinity],
  [/^(?:__isoc\d+_)?[fs]scanf$/, 2, Infinity],
  [/^(?:fgets(?:_unlocked)?|v?sn?printf|st[rp]n?cpy|strn?cat|getrandom)$/, 0],
  [/^(?:p?read(?:64)?|recv|(?:frexp|modf)[fl]?)$/, 1],
  [/^sincos[fl]?$/, 1, 2],
];

export function watchBuffers(call: Operation, name: string, { runtime, places }: SanitizerTools): void {
  const [, first, last = first] = fillers.find(([pattern]) => pattern.test(name)) ?? [];
  if (first === undefined || last === undefined || call.successors.length > 0) return;
  const before = Builder.before(call);
  for (const buffer of call.operands.slice(first, last + 1)) {
    const address = memoryOf(buffer)?.toPointer(before, buffer);
    const element = { name: nameOfBuffer(buffer, places), subscripts: [] };
    if (address) runtime.call(before, "__acc_watch_buffer", [places.text(before, element), address]);
  }
  runtime.call(Builder.after(call), "__acc_end_watches", []);
}

/** Instruments namelist I/O. Output reads all of a group's variables, and input writes those that the file names. */
export function checkNamelist(call: Operation, name: string, { runtime, places }: SanitizerTools): void {
  const [, direction] = /^_FortranAio(Input|Output)Namelist$/.exec(name) ?? [];
  if (!direction) return;
  const before = Builder.before(call);
  const [, group] = call.operands;
  const given = [places.text(before, UNNAMED), memoryOf(group)?.toPointer(before, group)];
  runtime.call(before, "__acc_check_namelist", [...given, Number(direction === "Input")]);
  runtime.call(Builder.after(call), "__acc_end_watches", []);
}

/**
 * Tells the sanitizer the location and the variable of a call to OpenACC's runtime library, so that reports can name
 * them.
 */
export function noteRoutine(call: Operation, name: string, { runtime, places }: SanitizerTools): void {
  if (!name.startsWith("acc_") || call.successors.length > 0) return;
  const buffer = call.operands.find(memoryOf);
  const before = Builder.before(call);
  const variable = (buffer && nameOfBuffer(buffer, places)) || "the argument";
  runtime.call(before, "__acc_begin_routine", [places.text(before, { name: variable, subscripts: [] })]);
  runtime.call(Builder.after(call), "__acc_end_routine", []);
}

/**
 * Checks the buffers of an MPI call. Fortran passes everything by reference, and an `mpi_f08` handle starts with the
 * integer that it wraps.
 */
export function checkMessages(call: Operation, name: string, { runtime, places }: SanitizerTools): void {
  const [, routine] = /^(?:MPI_|_QPmpi_)(\w+?)(?:_f08)?$/.exec(name) ?? [];
  const listed = routine && messages.find(([pattern]) => pattern.test(routine.toLowerCase()))?.[1];
  const { operands } = call;
  for (const [use, ...positions] of listed || []) {
    const [buffer, count, datatype] = positions.map((at) => operands[at]);
    if (
      !datatype ||
      !memoryOf(buffer) ||
      (places.isFortran && ![buffer, count, datatype].every(({ type }) => fir.isAddress(type)))
    )
      continue;
    const builder = Builder.before(call);
    const numberIn = (value: Value): Value => {
      if (places.isFortran) return builder.value(llvm.LoadOp, { addr: rawPointer(builder, value) }, i32);
      return value.type === llvm.ptr ? builder.value(llvm.casts.ptrtoint, { arg: value }, i64) : value;
    };
    runtime.call(builder, "__acc_check_message", [
      places.text(builder, { name: nameOfBuffer(buffer, places), subscripts: [] }),
      rawPointer(builder, buffer),
      numberIn(count),
      numberIn(datatype),
      Number(use === "writes"),
    ]);
  }
}
