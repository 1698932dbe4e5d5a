/** What calls of libraries read and write. The sanitizer finds other libraries' writes by their values, and misses their reads. */
import * as fir from "../../../dialects/fir/index.ts";
import { Integers, type Term } from "../../../dialects/integers.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import { memoryOf } from "../../../hosts/index.ts";
import { Builder } from "../../../ir/builder.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { i32, i64, i8 } from "../../../ir/types.ts";
import { addressedSymbol, enclosingValues, viewsOf } from "../../analysis/variables.ts";
import type { MemoryUse, SanitizerTools } from "./accesses.ts";
import { placeFlags, UNNAMED, type Places } from "./places.ts";

/** The positions of an address, and of the numbers whose product is its size. Without those, the address is a descriptor. */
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

/** The value that a conversion to the callee's type started from. */
export function beforeConversion(value: Value): Value {
  return value.definingOp?.is(fir.ConvertOp) ? beforeConversion(value.definingOp.operands[0]) : value;
}

/** Whether an address is in a variable that holds only numbers, so that each of its bytes should have a value. */
function isInPlainArray(address: Value, { host, symbols }: SanitizerTools): boolean {
  const maker = enclosingValues(address).at(-1)?.definingOp;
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

/** The positions of a buffer, of its count and of its datatype. A buffer that only some ranks use is left out. */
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

/** These write some of a buffer, and no argument says how much. The number is that of the first such buffer, and then of the last. */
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

/** Output reads all of a group's variables, and input writes those that the file names. */
export function checkNamelist(call: Operation, name: string, { runtime, places }: SanitizerTools): void {
  const [, direction] = /^_FortranAio(Input|Output)Namelist$/.exec(name) ?? [];
  if (!direction) return;
  const before = Builder.before(call);
  const [, group] = call.operands;
  const given = [places.text(before, UNNAMED), memoryOf(group)?.toPointer(before, group)];
  runtime.call(before, "__acc_check_namelist", [...given, Number(direction === "Input")]);
  runtime.call(Builder.after(call), "__acc_end_watches", []);
}

/** A call of OpenACC's runtime library gets a place and a variable for reports, as a directive has. */
export function noteRoutine(call: Operation, name: string, { runtime, places }: SanitizerTools): void {
  if (!name.startsWith("acc_") || call.successors.length > 0) return;
  const buffer = call.operands.find(memoryOf);
  const before = Builder.before(call);
  const variable = (buffer && nameOfBuffer(buffer, places)) || "the argument";
  runtime.call(before, "__acc_begin_routine", [places.text(before, { name: variable, subscripts: [] })]);
  runtime.call(Builder.after(call), "__acc_end_routine", []);
}

/** Fortran passes MPI everything by reference, and a handle of `mpi_f08` starts with the integer that it wraps. */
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
      if (places.isFortran)
        return builder.value(llvm.LoadOp, { addr: memoryOf(value)!.toPointer(builder, value) }, i32);
      return value.type === llvm.ptr ? builder.value(llvm.casts.ptrtoint, { arg: value }, i64) : value;
    };
    runtime.call(builder, "__acc_check_message", [
      places.text(builder, { name: nameOfBuffer(buffer, places), subscripts: [] }),
      memoryOf(buffer)!.toPointer(builder, buffer),
      numberIn(count),
      numberIn(datatype),
      Number(use === "writes"),
    ]);
  }
}
