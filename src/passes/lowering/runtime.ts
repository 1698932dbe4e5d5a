/** Emits calls to the OpenACC runtime, and the constant data that those calls pass. */
import { Integers, type Term } from "../../dialects/integers.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { ArrayAttr, DenseElementsAttr, StringAttr } from "../../ir/attributes.ts";
import { Builder } from "../../ir/builder.ts";
import type { InitialOf } from "../../ir/definition.ts";
import type { Attribute, Type } from "../../ir/entity.ts";
import { placeOf } from "../../ir/location.ts";
import { nameOf, symbolsOf } from "../../ir/module.ts";
import type { Location, Operation, Value } from "../../ir/operation.ts";
import { i32, i64, i8, TensorType } from "../../ir/types.ts";
import { known } from "../../source/invariant.ts";
import {
  constructCodes,
  GPU_CODE_PLACEHOLDER,
  GPU_CODE_SECTION,
  observers,
  pureFunctions,
  signatures,
  type ConstructName,
  type RuntimeFunction,
  type RuntimeQuery,
} from "./abi.ts";

const types: Readonly<Record<string, Type>> = { site: llvm.ptr, ptr: llvm.ptr, i32, i64 };
const identType = llvm.structType([i32, i32, i32, i32, llvm.ptr]);
/** The flags of an `ident_t`, as upstream sets them. */
const IDENT_FLAGS = 2;

/** LLVM's `memory(read, inaccessiblemem: readwrite)`, at two bits for each kind of memory. */
const ONLY_OBSERVES = 0b01_01_01_01_11_01;

function promisesOf(name: RuntimeFunction): Attribute | undefined {
  const promising = (memory: number, ...others: string[]): Attribute =>
    ArrayAttr.get([ArrayAttr.get(["memory", `${memory}`].map(StringAttr.get)), ...others.map(StringAttr.get)]);
  if (pureFunctions.includes(name)) return promising(0, "nounwind", "willreturn", "speculatable");
  return observers.includes(name) ? promising(ONLY_OBSERVES, "nounwind") : undefined;
}

function positionOf(location: Location | undefined): { file: string; lineAndColumn: string } {
  const { path, line, column } = placeOf(location) ?? { path: "unknown", line: 0, column: 0 };
  return { file: path, lineAndColumn: `${line};${column}` };
}

/** Converts an argument to its parameter's type. */
function argumentOf(builder: Builder, type: Type, term: Term | undefined): Value {
  if (type !== llvm.ptr) return new Integers(builder, type).of(known(term, "an integer argument of a runtime call"));
  if (term === undefined) return builder.value(llvm.ZeroOp, {}, llvm.ptr);
  if (typeof term !== "object") throw new Error("a runtime call was given a number for a pointer");
  return term;
}

export class Runtime {
  private readonly symbols: Map<string, Operation>;
  /** The names of constants, by their kind and content. */
  private readonly constants = new Map<string, string>();
  private serial = 0;
  /** The construct whose calls are being emitted, which their sites name. */
  construct: ConstructName | undefined;

  constructor(private readonly module: Operation) {
    this.symbols = symbolsOf(module);
  }

  /** Emits a call, and returns its result if the function has one. An undefined argument is a null pointer. */
  call(builder: Builder, name: RuntimeQuery, given: readonly (Term | undefined)[]): Value;
  call(builder: Builder, name: RuntimeFunction, given: readonly (Term | undefined)[]): void;
  call(builder: Builder, name: RuntimeFunction, given: readonly (Term | undefined)[]): Value | undefined {
    const [parameters, result] = signatures[name].split("->").map((part) => part.match(/\w+/g) ?? []);
    const terms = parameters[0] === "site" ? [this.site(builder), ...given] : given;
    const values = parameters.map((parameter, at) => argumentOf(builder, types[parameter], terms[at]));
    const type = llvm.functionType(
      result ? types[result[0]] : llvm.voidType,
      parameters.map((each) => types[each]),
    );
    if (!this.symbols.has(name)) {
      const passthrough = promisesOf(name);
      this.symbols.set(name, this.atEnd().create(llvm.FuncOp, { sym_name: name, function_type: type, passthrough }));
    }
    return llvm.call(builder, name, type, values);
  }

  isCall(op: Operation, name: RuntimeFunction): boolean {
    return op.is(llvm.CallOp) && op.fields.callee === name;
  }

  /** Returns the address of a byte string, with a terminator added. */
  text(builder: Builder, bytes: string): Value {
    const make = (): Partial<InitialOf<typeof llvm.GlobalOp>> => ({ value: StringAttr.get(`${bytes}\0`) });
    return this.constant(builder, "text", bytes, llvm.arrayType(bytes.length + 1, i8), make);
  }

  /** Returns the address of `room` aligned zero bytes, which the runtime may write, followed by a byte string. */
  textAfterRoom(builder: Builder, room: number, bytes: string): Value {
    const value = StringAttr.get(`${"\0".repeat(room)}${bytes}\0`);
    const type = llvm.arrayType(room + bytes.length + 1, i8);
    return this.constant(builder, "slot", bytes, type, () => ({ value, constant: false, alignment: 8 }));
  }

  /** Returns the address of the module's GPU code. */
  gpuCode(builder: Builder): Value {
    const sym_name = "__acc_gpu_code";
    if (!this.symbols.has(sym_name)) {
      const bytes = `${GPU_CODE_PLACEHOLDER}\0`;
      const content = { global_type: llvm.arrayType(bytes.length, i8), value: StringAttr.get(bytes), constant: true };
      const fields = { ...content, sym_name, linkage: "private", section: GPU_CODE_SECTION } as const;
      this.symbols.set(sym_name, this.atEnd().create(llvm.GlobalOp, fields));
    }
    return builder.value(llvm.AddressOfOp, { global_name: sym_name });
  }

  /** Returns the text that tells the runtime a variable's name and its source location. */
  describe(name: string, location: Location | undefined, unnamed = "unknown"): string {
    const { file, lineAndColumn } = positionOf(location);
    return `;${name.replaceAll(";", ",") || unnamed};${file};${lineAndColumn};;`;
  }

  /** Returns the address of a constant array of `i64`. */
  numbers(builder: Builder, numbers: readonly number[]): Value {
    const literal = `[${numbers.join(", ")}]`;
    const value = DenseElementsAttr.get({ literal, type: TensorType.get({ shape: [numbers.length], element: i64 }) });
    return this.constant(builder, "maptypes", literal, llvm.arrayType(numbers.length, i64), () => ({ value }));
  }

  /** Returns the address of a constant array of pointers to byte strings. */
  texts(builder: Builder, texts: readonly string[]): Value {
    const type = llvm.arrayType(texts.length, llvm.ptr);
    return this.aggregate(builder, "mapnames", texts.join("\0"), type, (at) =>
      texts.map((each) => this.text(at, each)),
    );
  }

  private site(builder: Builder): Value {
    const owner = builder.block.parentOp;
    const procedure = owner.has("function") ? owner : owner.closest((op) => op.has("symbol"));
    const { file, lineAndColumn } = positionOf(builder.location);
    const text = `;${file};${(procedure && nameOf(procedure)) ?? "unknown"};${lineAndColumn};;`;
    const construct = this.construct === undefined ? 0 : constructCodes[this.construct] + 1;
    return this.aggregate(builder, "ident", `${construct}${text}`, identType, (at) => [
      ...[construct, IDENT_FLAGS, 0, text.length].map((number) => llvm.constant(at, number, i32)),
      this.text(at, text),
    ]);
  }

  private aggregate(builder: Builder, kind: string, key: string, type: Type, members: (at: Builder) => Value[]): Value {
    return this.constant(builder, kind, key, type, undefined, (at) =>
      at.create(llvm.ReturnOp, { arg: llvm.aggregate(at, members(at), type) }),
    );
  }

  private constant(
    builder: Builder,
    kind: string,
    key: string,
    global_type: Type,
    fields?: () => Partial<InitialOf<typeof llvm.GlobalOp>>,
    initialize?: (at: Builder) => void,
  ): Value {
    let sym_name = this.constants.get(`${kind} ${key}`);
    if (sym_name === undefined) {
      do sym_name = `__acc_${kind}_${this.serial++}`;
      while (this.symbols.has(sym_name));
      this.constants.set(`${kind} ${key}`, sym_name);
      const at = this.atEnd();
      const global = at.create(llvm.GlobalOp, {
        constant: true,
        ...fields?.(),
        sym_name,
        global_type,
        linkage: "private",
      });
      if (initialize) at.fill(global.regions[0], [], () => initialize(at));
    }
    return builder.value(llvm.AddressOfOp, { global_name: sym_name });
  }

  private atEnd(): Builder {
    return new Builder(this.module.body, undefined, this.module.location);
  }
}
