/** The acc dialect's attributes. */
import { defineEnum, defineFlags } from "../../ir/attributes.ts";
import { defineAttribute, type AttributeKind } from "../../ir/entity.ts";
import { quote, symbolName } from "../../ir/literals.ts";
import type { Parser } from "../../ir/syntax.ts";

/** Reads a case of an enumeration, and reports a wrong one with the names that upstream's messages have. */
function caseOf<C extends string>(cases: readonly C[], enumName: string, attributeName: string): (parser: Parser) => C {
  return (parser) =>
    parser.acceptOneOf(cases) ??
    parser.failWith(
      `expected ::mlir::acc::${enumName} to be one of: ${cases.join(", ")}`,
      `failed to parse ${attributeName} parameter 'value'`,
    );
}

const deviceTypes = ["none", "star", "default", "host", "multicore", "nvidia", "radeon"] as const;
/** `none` marks what stands before any `device_type` clause, and `star` is `*`. */
export type DeviceType = (typeof deviceTypes)[number];
export const DeviceTypeAttr = defineEnum(
  "acc.device_type",
  deviceTypes,
  "bracketed",
  caseOf(deviceTypes, "DeviceType", "OpenACC_DeviceTypeAttr"),
);

// prettier-ignore
export const dataClauses = [
  "acc_copyin", "acc_copyin_readonly", "acc_copy", "acc_copyout", "acc_copyout_zero", "acc_present", "acc_create",
  "acc_create_zero", "acc_delete", "acc_attach", "acc_detach", "acc_no_create", "acc_private", "acc_firstprivate",
  "acc_deviceptr", "acc_getdeviceptr", "acc_update_host", "acc_update_self", "acc_update_device", "acc_use_device",
  "acc_reduction", "acc_declare_device_resident", "acc_declare_link", "acc_cache", "acc_cache_readonly",
] as const;
export type DataClause = (typeof dataClauses)[number];
export const DataClauseAttr = defineEnum(
  "acc.data_clause",
  dataClauses,
  "spaced",
  caseOf(dataClauses, "DataClause", "OpenACC_DataClauseAttr"),
);

export const dataModifiers = ["zero", "readonly", "alwaysin", "alwaysout", "capture"] as const;
export type DataModifier = (typeof dataModifiers)[number];
export const DataModifierAttr = defineFlags("acc.data_clause_modifier", dataModifiers, {
  style: "spaced",
  groups: { always: ["alwaysin", "alwaysout"] },
});

// prettier-ignore
const reductionOperators = [
  "none", "add", "mul", "max", "min", "iand", "ior", "xor", "eqv", "neqv", "land", "lor",
] as const;
export type ReductionOperator = Exclude<(typeof reductionOperators)[number], "none">;
export const ReductionOperatorAttr = defineEnum(
  "acc.reduction_operator",
  reductionOperators,
  "bracketed",
  caseOf(reductionOperators, "ReductionOperator", "OpenACC_ReductionOperatorAttr"),
);

const parLevels = ["seq", "gang_dim1", "gang_dim2", "gang_dim3", "worker", "vector"] as const;
export type ParLevel = (typeof parLevels)[number];
export const ParLevelAttr = defineEnum("acc.par_level", parLevels);

export type GangArgument = "Num" | "Dim" | "Static";
export const GangArgTypeAttr = defineEnum<GangArgument>("acc.gang_arg_type", ["Num", "Dim", "Static"]);

export const DefaultValueAttr = defineEnum("acc.defaultvalue", ["present", "none"], "spaced");
export const CombinedAttr = defineEnum("acc.combined_constructs", ["kernels_loop", "parallel_loop", "serial_loop"]);
export const RecipeKindAttr = defineEnum("acc.recipe_kind", [
  "private_recipe",
  "firstprivate_recipe",
  "reduction_recipe",
]);

// prettier-ignore
const constructs = [
  "parallel", "kernels", "loop", "data", "enter_data", "exit_data", "host_data", "atomic", "declare", "init",
  "shutdown", "set", "update", "routine", "wait", "runtime_api", "serial",
];
export const ConstructAttr = defineEnum(
  "acc.construct",
  constructs.map((construct) => `acc_construct_${construct}`),
  "spaced",
);

/** Reads `<key = value, ...>`, in any order. */
function parseStruct<K extends string>(parser: Parser, keys: readonly K[], readValue: (key: K) => void): void {
  parser.delimited("<", ">", () => {
    const key = parser.oneOf(keys);
    parser.expect("=");
    readValue(key);
  });
}

export const DeclareAttr = defineAttribute<{ dataClause: DataClause; implicit: boolean }>("acc.declare", {
  summary: "Marks a variable that a `declare` directive names.",
  // Upstream prints two spaces here.
  print: ({ dataClause, implicit }) => `<dataClause =  ${dataClause}${implicit ? ", implicit = true" : ""}>`,
  parse(parser) {
    let dataClause: DataClause | undefined;
    let implicit = false;
    parseStruct(parser, ["dataClause", "implicit"], (key) => {
      if (key === "dataClause") dataClause = parser.oneOf(dataClauses);
      else implicit = parser.oneOf(["true", "false"]) === "true";
    });
    return { dataClause: dataClause ?? parser.fail("expected 'dataClause'"), implicit };
  },
});

const declareActions = ["preAlloc", "postAlloc", "preDealloc", "postDealloc"] as const;
export type DeclareActions = Partial<Record<(typeof declareActions)[number], string>>;

export const DeclareActionAttr = defineAttribute<DeclareActions>("acc.declare_action", {
  summary: "Names the functions to call around an allocation or deallocation of a declared variable.",
  print: (actions) =>
    `<${declareActions.flatMap((key) => (actions[key] ? `${key} = ${symbolName(actions[key])}` : [])).join(", ")}>`,
  parse(parser) {
    const actions: DeclareActions = {};
    parseStruct(parser, declareActions, (key) => {
      actions[key] = parser.symbol();
    });
    return actions;
  },
});

export const VarNameAttr = defineAttribute<string>("acc.var_name", {
  summary: "The source name of the variable that an op makes.",
  print: (name) => `<${quote(name)}>`,
  parse: (parser) => parser.between("<", ">", () => parser.string()),
});

export const ChunkSizeAttr = defineAttribute<number>("acc.chunk_size", {
  summary: "On a loop: the size that `gang(static:)` gives its chunks, or -1 for `*`.",
  print: (size) => `<${size}>`,
  parse: (parser) => parser.between("<", ">", () => Number(parser.integer())),
});

export const RoutineInfoAttr = defineAttribute<readonly string[]>("acc.routine_info", {
  summary: "The `acc.routine` ops of a function.",
  print: (routines) => `<[${routines.map(symbolName).join(", ")}]>`,
  parse: (parser) => parser.between("<", ">", () => parser.delimited("[", "]", () => parser.symbol())),
});

export const SpecializedRoutineAttr = defineAttribute<{ routine: string; level: ParLevel; funcName: string }>(
  "acc.specialized_routine",
  {
    summary: "Marks the device version of a routine, with its level and the host version's name.",
    print: ({ routine, level, funcName }) => `<${symbolName(routine)}, <${level}>, ${quote(funcName)}>`,
    parse: (parser) =>
      parser.between("<", ">", () => {
        const routine = parser.symbol();
        parser.expect(",");
        const level = parser.between("<", ">", () => parser.oneOf(parLevels));
        parser.expect(",");
        return { routine, level, funcName: parser.string() };
      }),
  },
);

// prettier-ignore
const parDims = ["block_x", "block_y", "block_z", "thread_x", "thread_y", "thread_z", "sequential"] as const;
/** A dimension of a kernel's launch: blocks are gangs, `thread_y` is workers and `thread_x` is vector lanes. */
export type ParDim = (typeof parDims)[number];

function parseParDim(parser: Parser): ParDim {
  return (
    parser.acceptOneOf(parDims) ??
    parser.fail(`expected one of ::mlir::gpu::Processor enum names: ${parDims.join(", ")}`)
  );
}

export const ParDimAttr = defineEnum("acc.par_dim", parDims, "bracketed", parseParDim);

function defineDimensions(name: string, summary: string): AttributeKind<readonly ParDim[]> {
  return defineAttribute<readonly ParDim[]>(name, {
    summary,
    print: (dims) => `[${dims.join(", ")}]`,
    parse: (parser) => parser.delimited("[", "]", () => parseParDim(parser)),
  });
}

export const ParDimsAttr = defineDimensions(
  "acc.par_dims",
  "The launch dimensions that a loop is spread over, or that private storage is distinct for.",
);
export const ActiveParDimsAttr = defineDimensions(
  "acc.active_par_dims",
  "The launch dimensions in which every index runs an op.",
);
