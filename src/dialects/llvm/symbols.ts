/** Functions, globals, and the other symbols of an LLVM module. */
import { StringAttr } from "../../ir/attributes.ts";
import { defineOp, optional, type CustomSyntax, type Report, type SymbolLookup } from "../../ir/definition.ts";
import type { Attribute, Type } from "../../ir/entity.ts";
import { untypedState } from "../../ir/fields.ts";
import {
  functionProperties,
  parseFunctionTail,
  parseSignature,
  printFunctionTail,
  printSignature,
  verifyEntryBlock,
} from "../../ir/functions.ts";
import { symbolName } from "../../ir/literals.ts";
import {
  anyAttribute,
  arrayOf,
  flag,
  inlineOf,
  int32,
  int64,
  numberedEnum,
  string,
  symbol,
  symbolDefinition,
  symbolPath,
  type,
  withDefault,
} from "../../ir/properties.ts";
import type { Parser } from "../../ir/syntax.ts";
import { i8 } from "../../ir/types.ts";
import { properties, ZeroAttr, type Linkage } from "./attributes.ts";
import { anyPointer, arrayType, functionType, FunctionType, ptr, voidType } from "./types.ts";

const symbolProperties = {
  sym_name: symbolDefinition,
  linkage: properties.linkage,
  visibility_: properties.visibility,
  unnamed_addr: properties.unnamedAddress,
  dso_local: flag,
};
const objectProperties = {
  ...symbolProperties,
  comdat: optional(symbolPath),
  section: optional(string),
  alignment: optional(int64),
};

function parsePath(parser: Parser): readonly string[] {
  return symbolPath.fromAttribute(parser.attribute()) ?? parser.fail("expected a symbol");
}

export const FuncOp = defineOp("llvm.func", {
  summary: "A function, or its declaration.",
  properties: {
    ...objectProperties,
    ...functionProperties,
    function_type: type,
    CConv: properties.convention,
    passthrough: optional(anyAttribute),
    personality: optional(symbol),
    target_cpu: optional(string),
    no_inline: flag,
    always_inline: flag,
    inline_hint: flag,
    no_unwind: flag,
    convergent: flag,
  },
  regions: ["body"],
  traits: ["symbol", "function", "isolated"],
  meaning: { isOverridable: ({ linkage }) => linkage === "weak" || linkage === "linkonce" },
  format: "{{$linkage}} {{$visibility_}} {{$unnamed_addr}} {{$CConv}} custom(rest)",
  custom: {
    rest: {
      print(op, printer) {
        const { sym_name, function_type, comdat } = op.fields;
        const { result, inputs, variadic } = function_type.cast(FunctionType);
        return (
          symbolName(sym_name) +
          printSignature(op.untyped, printer, { inputs, results: result === voidType ? [] : [result], variadic }) +
          (comdat ? ` comdat(${comdat.map(symbolName).join("::")})` : "") +
          printFunctionTail(op.untyped, printer, ["linkage", "visibility_", "unnamed_addr", "CConv", "comdat"])
        );
      },
      parse(parser, state) {
        const sym_name = parser.symbol();
        const signature = parseSignature(parser, untypedState(state), true);
        const { inputs, results, variadic } = signature;
        if (results.length > 1) parser.fail("an LLVM function has at most one result");
        const function_type = functionType(results[0] ?? voidType, inputs, variadic);
        const comdat = parser.accept("comdat") ? parser.between("(", ")", () => parsePath(parser)) : undefined;
        Object.assign(state.fields, { sym_name, function_type, comdat });
        parseFunctionTail(parser, untypedState(state), signature.declared);
      },
    },
  },
  verify(op, report) {
    const prototype = op.fields.function_type.as(FunctionType);
    if (!prototype) return report("requires 'function_type' to be an LLVM function type");
    verifyEntryBlock(op.untyped, prototype.inputs, report);
  },
});

/** Returns the type of a global whose value is a string. The custom form leaves that type out. */
function stringType(value: Attribute | undefined): Type | undefined {
  return value?.is(StringAttr) ? arrayType(value.params.length, i8) : undefined;
}

const linkageCodec = inlineOf(properties.linkage.codec);

/** A global's linkage is printed even if it is `external`, but may be left out. */
const alwaysShownLinkage: CustomSyntax<{ linkage: Linkage }> = {
  fields: ["linkage"],
  print: (op) => op.fields.linkage,
  parse(parser, { fields }) {
    if (linkageCodec.at?.(parser)) fields.linkage = linkageCodec.parse(parser);
  },
};

const linkageWords = "custom(linkage) {{$visibility_}} {{$unnamed_addr}} {{thread_local $thread_local_}}";

export const GlobalOp = defineOp("llvm.mlir.global", {
  summary: "A variable. Its value is `value`, or what its region returns; with neither, it is a declaration.",
  properties: {
    ...objectProperties,
    global_type: type,
    constant: flag,
    thread_local_: flag,
    externally_initialized: flag,
    value: optional(anyAttribute),
    addr_space: withDefault(int32, 0),
  },
  regions: ["initializer"],
  traits: ["symbol", "global", "isolated"],
  roles: { initializer: "value" },
  format:
    `${linkageWords} {{constant $constant}} $sym_name(custom(value)) ` +
    "{{comdat($comdat)}} attr-dict custom(type) {{$initializer}}",
  custom: {
    linkage: alwaysShownLinkage,
    value: {
      fields: ["value"],
      print: ({ fields: { value } }, printer) => (value ? printer.attribute(value) : ""),
      parse: (parser, state) => Object.assign(state.fields, { value: parser.at(")") ? undefined : parser.attribute() }),
    },
    type: {
      fields: ["global_type"],
      print: ({ fields }, printer) => (stringType(fields.value) ? "" : `: ${printer.type(fields.global_type)}`),
      parse(parser, state) {
        const global_type = parser.accept(":") ? parser.type() : stringType(state.fields.value);
        Object.assign(state.fields, { global_type: global_type ?? parser.fail("expected the type of the global") });
      },
    },
  },
});

export const AliasOp = defineOp("llvm.mlir.alias", {
  summary: "Another name for the address that its region returns.",
  properties: { ...symbolProperties, alias_type: type, thread_local_: flag },
  regions: ["initializer"],
  traits: ["symbol", "isolated"],
  format: `${linkageWords} $sym_name attr-dict : $alias_type $initializer`,
  custom: { linkage: alwaysShownLinkage },
});

export const AddressOfOp = defineOp("llvm.mlir.addressof", {
  summary: "The address of a global or function.",
  properties: { global_name: symbol },
  results: { res: anyPointer },
  traits: ["pure"],
  roles: { addressOf: "global_name" },
  inferResults: () => [ptr],
  format: "$global_name attr-dict : type($res)",
  verify({ fields }, report, symbols) {
    if (!symbols(fields.global_name)) report("must reference a global defined by 'llvm.mlir.global' or 'llvm.func'");
  },
});

/** What `data` holds for a constructor or destructor that belongs to no global. */
export const noData: Attribute = ZeroAttr.get(null);

const structorProperties = { priorities: arrayOf(int32), data: arrayOf(anyAttribute) };

function verifyStructors(
  names: readonly string[],
  lists: readonly (readonly unknown[])[],
  report: Report,
  symbols: SymbolLookup,
): void {
  const missing = names.find((name) => !symbols(name)?.regions[0]?.blocks.length);
  if (missing !== undefined) report(`'${missing}' does not have a definition`);
  else if (lists.some(({ length }) => length !== names.length)) report("needs a priority and data for each function");
}

export const GlobalCtorsOp = defineOp("llvm.mlir.global_ctors", {
  summary: "Functions to run before `main`, lowest priority first.",
  properties: { ctors: arrayOf(symbol), ...structorProperties },
  verify: ({ fields }, report, symbols) =>
    verifyStructors(fields.ctors, [fields.priorities, fields.data], report, symbols),
  format: "ctors = $ctors, priorities = $priorities, data = $data attr-dict",
});

export const GlobalDtorsOp = defineOp("llvm.mlir.global_dtors", {
  summary: "Functions to run at exit, highest priority first.",
  properties: { dtors: arrayOf(symbol), ...structorProperties },
  verify: ({ fields }, report, symbols) =>
    verifyStructors(fields.dtors, [fields.priorities, fields.data], report, symbols),
  format: "dtors = $dtors, priorities = $priorities, data = $data attr-dict",
});

export const ComdatOp = defineOp("llvm.comdat", {
  summary: "Holds the groups of sections that the linker keeps one copy of.",
  properties: { sym_name: symbolDefinition },
  regions: ["body"],
  traits: ["symbol", "symbolTable", "noTerminator", "singleBlock"],
  format: "$sym_name $body attr-dict",
});

export const ComdatSelectorOp = defineOp("llvm.comdat_selector", {
  summary: "One such group, and how the linker chooses among its copies.",
  properties: {
    sym_name: symbolDefinition,
    comdat: numberedEnum(["any", "exactmatch", "largest", "nodeduplicate", "samesize"]),
  },
  traits: ["symbol"],
  format: "$sym_name $comdat attr-dict",
});
