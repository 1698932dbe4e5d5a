/**
 * Writes a lowered C or C++ module as LLVM IR, which saves starting `mlir-opt` and `mlir-translate`. It takes the LLVM
 * dialect, and those ops of `arith`, `scf` and `cf` that lowering makes.
 */
import * as llvm from "../dialects/llvm/index.ts";
import { ArrayAttr, StringAttr } from "../ir/attributes.ts";
import type { OpOf } from "../ir/definition.ts";
import type { Attribute } from "../ir/entity.ts";
import { quote } from "../ir/literals.ts";
import { placeOf } from "../ir/location.ts";
import type { Operation } from "../ir/operation.ts";
import type { Description } from "../source/debug.ts";
import { Body } from "./body.ts";
import { Context, conventionOf } from "./context.ts";
import { writeRegion } from "./control.ts";
import { Metadata } from "./metadata.ts";
import { identifier, noSuch } from "./types.ts";

type Global = OpOf<typeof llvm.GlobalOp>;
type Func = OpOf<typeof llvm.FuncOp>;
type Alias = OpOf<typeof llvm.AliasOp>;

/** Returns the module's text as a byte string. If a description is given, the text has debug information. */
export function printLlvmIr(module: Operation, description?: Description): string {
  const path = placeOf(module.location)?.path ?? "";
  const context = new Context(new Metadata(path, description));
  const symbols = module.body.ops.map((op) => symbolText(context, op));
  const stringsOf = (name: string): string[] => {
    const value = module.attributes?.get(name);
    return (value?.as(ArrayAttr) ?? (value ? [value] : [])).map((each) => quote(each.cast(StringAttr)));
  };
  const lines = [
    [`source_filename = ${quote(path)}`],
    stringsOf("llvm.data_layout").map((layout) => `target datalayout = ${layout}`),
    stringsOf("llvm.target_triple").map((triple) => `target triple = ${triple}`),
    stringsOf("llvm.module_asm").map((line) => `module asm ${line}`),
    context.types.definitions,
    symbols,
    [...context.intrinsics],
    context.metadata.lines(),
  ];
  return `${lines.flat().join("\n")}\n`;
}

function symbolText(context: Context, op: Operation): string {
  if (op.is(llvm.FuncOp)) return functionText(context, op);
  if (op.is(llvm.GlobalOp)) return globalText(context, op);
  if (op.is(llvm.AliasOp)) {
    const target = `${context.types.of(op.fields.alias_type)}, ptr ${context.constants.initializer(op.body)}`;
    return `${variableHead(op, false)}alias ${target}`;
  }
  if (op.is(llvm.GlobalCtorsOp)) return structorsText("ctors", op.fields.ctors, op.fields.priorities);
  if (op.is(llvm.GlobalDtorsOp)) return structorsText("dtors", op.fields.dtors, op.fields.priorities);
  if (!op.is(llvm.ComdatOp)) return noSuch(`op '${op.name}'`);
  const selectors = op.collect(llvm.ComdatSelectorOp);
  return selectors.map(({ fields }) => `$${identifier(fields.sym_name)} = comdat ${fields.comdat}`).join("\n");
}

const word = (text: string, isShown: boolean | undefined): string => (isShown ? `${text} ` : "");

function linkageText({ fields }: Global | Func | Alias, showsExternal: boolean): string {
  const { linkage, dso_local, visibility_ } = fields;
  const isLocal = linkage === "internal" || linkage === "private";
  const visibility = word(visibility_, visibility_ !== "default" && !isLocal);
  return word(linkage, showsExternal || linkage !== "external") + word("dso_local", dso_local) + visibility;
}

function variableHead(op: Global | Alias, isDeclaration: boolean): string {
  const { sym_name, thread_local_, unnamed_addr } = op.fields;
  const words = word("thread_local", thread_local_) + word(unnamed_addr, unnamed_addr !== "none");
  return `@${identifier(sym_name)} = ${linkageText(op, isDeclaration)}${words}`;
}

function placement({ fields: { section, comdat, alignment } }: Global | Func): string[] {
  return [
    section === undefined ? [] : `section ${quote(section)}`,
    comdat ? `comdat($${identifier(comdat[comdat.length - 1])})` : [],
    alignment ? `align ${alignment}` : [],
  ].flat();
}

function globalText({ types, constants, metadata }: Context, op: Global): string {
  const { linkage, global_type: type, value, constant, addr_space, externally_initialized } = op.fields;
  const given = value ? constants.attribute(value, type) : op.body && constants.initializer(op.body);
  const isDeclaration = linkage === "extern_weak" || (linkage === "external" && given === undefined);
  const words =
    word(`addrspace(${addr_space})`, addr_space !== 0) + word("externally_initialized", externally_initialized);
  const content = `${constant ? "constant" : "global"} ${types.of(type)}${isDeclaration ? "" : ` ${given ?? "undef"}`}`;
  const described = isDeclaration ? [] : metadata.global(op.untyped, op.fields.sym_name);
  return [`${variableHead(op, isDeclaration)}${words}${content}`, ...placement(op), ...described].join(", ");
}

function structorsText(kind: string, names: readonly string[], priorities: readonly number[]): string {
  const entry = "{ i32, ptr, ptr }";
  const entries = names.map((name, at) => `${entry} { i32 ${priorities[at]}, ptr @${identifier(name)}, ptr null }`);
  return `@llvm.global_${kind} = appending global [${names.length} x ${entry}] [${entries.join(", ")}]`;
}

/** LLVM keeps two bits for each kind of memory. */
function memoryText(effects: number): string {
  const [argument, inaccessible, , other] = [0, 2, 4, 6].map(
    (shift) => ["none", "read", "write", "readwrite"][(effects >> shift) & 3],
  );
  return `memory(${other}, argmem: ${argument}, inaccessiblemem: ${inaccessible})`;
}

/** Writes an entry of `passthrough`: a string is one of LLVM's own attributes, and a pair is a key and its value. */
function passedThrough(attribute: Attribute): string {
  const [key, value] = attribute.as(ArrayAttr)?.map((part) => part.cast(StringAttr)) ?? [attribute.cast(StringAttr)];
  if (value === undefined) return key;
  if (key === "memory") return memoryText(Number(value));
  return `${quote(key)}=${quote(value)}`;
}

function functionAttributes({ fields }: Func): string[] {
  const { no_inline: noinline, always_inline: alwaysinline, inline_hint: inlinehint, no_unwind: nounwind } = fields;
  const flags = Object.entries({ noinline, alwaysinline, inlinehint, nounwind, convergent: fields.convergent });
  return [
    fields.unnamed_addr === "none" ? [] : fields.unnamed_addr,
    flags.flatMap(([name, isSet]) => (isSet ? name : [])),
    fields.passthrough?.as(ArrayAttr)?.map(passedThrough) ?? [],
    fields.target_cpu ? `"target-cpu"=${quote(fields.target_cpu)}` : [],
  ].flat();
}

function functionText(context: Context, op: Func): string {
  const { sym_name, function_type, arg_attrs, res_attrs, CConv, personality } = op.fields;
  const { types, metadata } = context;
  const { result, inputs, variadic } = function_type.cast(llvm.FunctionType);
  const subprogram = op.body && metadata.subprogram(op.untyped, sym_name);
  const body = op.body && new Body(context, subprogram);
  const parameters = inputs.map((type, at) =>
    `${types.of(type)} ${context.attributes(arg_attrs?.[at])}${body ? body.name(op.body.arguments[at]) : ""}`.trimEnd(),
  );
  const returned = `${linkageText(op, false)}${conventionOf(CConv)}${context.attributes(res_attrs?.[0])}${types.of(result)}`;
  const signature = `${returned} @${identifier(sym_name)}(${[...parameters, ...(variadic ? ["..."] : [])].join(", ")})`;
  const head = [signature, ...functionAttributes(op), ...placement(op)];
  if (!body) return `declare ${head.join(" ")}`;
  if (personality !== undefined) head.push(`personality ptr @${identifier(personality)}`);
  if (subprogram) head.push(`!dbg ${subprogram.node}`);
  body.enter(body.newLabel());
  subprogram?.start(body);
  writeRegion(body, op.regions[0], ({ name }) => noSuch(`op '${name}' here`));
  return `define ${head.join(" ")} {\n${body.toString()}}`;
}
