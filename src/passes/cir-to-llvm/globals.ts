/** Lowers globals and constants. */
import * as cir from "../../dialects/cir/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import { Builder } from "../../ir/builder.ts";
import type { OpOf } from "../../ir/definition.ts";
import type { Attribute, Type } from "../../ir/entity.ts";
import { Region } from "../../ir/operation.ts";
import { known } from "../../source/invariant.ts";
import { initializerOf, numberAttribute, scalarConstant } from "./constants.ts";
import { rule, valueType, type Lowering, type Rule } from "./lowering.ts";

export function linkageOf(linkage: cir.Linkage): llvm.Linkage {
  return linkage === "cir_private" ? "private" : linkage;
}

export function lowerAlias(op: OpOf<typeof cir.FuncOp | typeof cir.GlobalOp>, type: Type, lowering: Lowering): void {
  const { builder } = lowering;
  const { sym_name, linkage, global_visibility: visibility_ } = op.fields;
  const global_name = known(op.fields.aliasee, "the target of an alias");
  const alias = builder.create(llvm.AliasOp, { sym_name, linkage: linkageOf(linkage), visibility_, alias_type: type });
  lowering.symbols.set(sym_name, alias.untyped);
  builder.fill(alias.regions[0], [], () => {
    builder.create(llvm.ReturnOp, { arg: builder.value(llvm.AddressOfOp, { global_name }) });
  });
}

function lowerGlobal(op: OpOf<typeof cir.GlobalOp>, lowering: Lowering): void {
  const { builder } = lowering;
  const { sym_name, sym_type, linkage, constant, tls, initial_value, section, aliasee } = op.fields;
  if (op.fields.used) lowering.retained.push(sym_name);
  if (aliasee !== undefined) return lowerAlias(op, cir.memoryType(sym_type), lowering);
  const initializer = initial_value && initializerOf(initial_value, lowering);
  const fields = {
    sym_name,
    global_type: initializer?.type ?? cir.memoryType(sym_type),
    // MLIR takes the zero of a common symbol only from a region.
    value: linkage === "common" ? undefined : initializer?.value,
    linkage: linkageOf(linkage),
    visibility_: op.fields.global_visibility,
    unnamed_addr: linkage === "cir_private" && constant ? ("unnamed_addr" as const) : undefined,
    constant,
    thread_local_: tls,
    section,
    alignment: op.fields.alignment ?? cir.alignmentOf(sym_type),
  };
  const global = builder.create(llvm.GlobalOp, fields, [], [new Region()]);
  global.attributes = op.attributes;
  lowering.symbols.set(sym_name, global.untyped);
  if (!initializer || fields.value) return;
  builder.fill(global.regions[0], [], () => builder.create(llvm.ReturnOp, { arg: initializer.build() }));
}

/** LLVM and the linker keep whatever `llvm.used` lists. */
export function listRetained({ module, retained }: Lowering): void {
  if (retained.length === 0) return;
  const builder = new Builder(module.body, undefined, module.location);
  const global_type = llvm.arrayType(retained.length, llvm.ptr);
  const fields = { sym_name: "llvm.used", global_type, linkage: "appending", section: "llvm.metadata" } as const;
  const list = builder.create(llvm.GlobalOp, fields, [], [new Region()]);
  builder.fill(list.regions[0], [], () => {
    const addresses = retained.map((global_name) => builder.value(llvm.AddressOfOp, { global_name }));
    builder.create(llvm.ReturnOp, { arg: llvm.aggregate(builder, addresses, global_type) });
  });
}

const numbers = new Map<Attribute, Attribute | undefined>();

function lowerConstant(op: OpOf<typeof cir.ConstOp>, lowering: Lowering): void {
  const { type } = op.result;
  let value = numbers.get(op.fields.value);
  if (!value) {
    value = numberAttribute(op.fields.value, valueType(type));
    numbers.set(op.fields.value, value);
  }
  if (value) return lowering.become(op, llvm.ConstantOp, { value });
  if (!cir.isAggregate(type)) return lowering.replace(op, scalarConstant(op.fields.value, valueType(type), lowering));
  const addr = lowering.temporary(type);
  lowering.builder.create(llvm.StoreOp, { value: initializerOf(op.fields.value, lowering).build(), addr });
  lowering.replace(op, addr);
}

export function globalRules(): Rule[] {
  return [
    rule(cir.GlobalOp, lowerGlobal),
    rule(cir.ConstOp, lowerConstant),
    rule(cir.GetGlobalOp, (op, lowering) => lowering.become(op, llvm.AddressOfOp, { global_name: op.fields.name })),
  ];
}
