/** The rules of the ops that data clauses become. The messages are upstream's, here and in the files beside this. */
import type { Report, SymbolLookup } from "../../../ir/definition.ts";
import type { Type } from "../../../ir/entity.ts";
import { symbolName } from "../../../ir/literals.ts";
import type { Operation, Value } from "../../../ir/operation.ts";
import { isPointerLike } from "../../../ir/types.ts";
import type { DataClause, DataModifier } from "../attributes.ts";

interface DataRule {
  /** The clauses, other than its own, that the op may be a part of. */
  readonly partOf?: readonly DataClause[];
  readonly modifiers?: readonly DataModifier[];
  /** The op's name in messages, if that is not its own name. */
  readonly called?: string;
}

const MOVING = ["alwaysin", "alwaysout", "capture"] as const;

/** The rules of each data op. `getdeviceptr` can stand in for any other op, and has no rules. */
const dataRules: Readonly<Record<string, DataRule | undefined>> = {
  copyin: { partOf: ["acc_copyin_readonly", "acc_copy", "acc_reduction"], modifiers: ["readonly", ...MOVING] },
  create: { partOf: ["acc_create_zero", "acc_copyout", "acc_copyout_zero"], modifiers: ["zero", ...MOVING] },
  copyout: { partOf: ["acc_copyout_zero", "acc_copy", "acc_reduction"], modifiers: ["zero", ...MOVING] },
  delete: {
    // prettier-ignore
    partOf: [
      "acc_copyin", "acc_copyin_readonly", "acc_create", "acc_create_zero", "acc_present", "acc_no_create",
      "acc_declare_device_resident", "acc_declare_link",
    ],
    modifiers: ["zero", "readonly", ...MOVING],
  },
  detach: { partOf: ["acc_attach"] },
  cache: { partOf: ["acc_cache_readonly"], modifiers: ["readonly"] },
  update_host: { partOf: ["acc_update_self"], called: "host" },
  update_device: { partOf: [], called: "device" },
  use_device: { partOf: [] },
  nocreate: { called: "no_create" },
  firstprivate_map: { called: "firstprivate" },
  declare_device_resident: { called: "device_resident" },
  declare_link: { called: "link" },
};

const WITH_RECIPE = ["private", "firstprivate", "reduction"];

interface DataFields {
  readonly var?: Value;
  readonly accVar?: Value;
  readonly varType?: Type;
  readonly dataClause: DataClause;
  readonly modifiers: readonly DataModifier[];
  readonly implicit: boolean;
  readonly recipe?: string;
}

/** Returns the verifier for the data op with this name, whose own clause is `own`. */
export function dataVerifier(name: string, own: DataClause) {
  return ({ fields, results }: Operation<DataFields>, report: Report, symbols: SymbolLookup): void => {
    if (name === "getdeviceptr") return;
    const { partOf, modifiers = [], called = name } = dataRules[name] ?? {};
    const { var: variable, dataClause, recipe } = fields;
    if (dataClause !== own && !partOf?.includes(dataClause) && !(name === "copyin" && fields.implicit)) {
      const alternative = partOf ? " or specify original clause this operation was decomposed from" : "";
      return report(`data clause associated with ${called} operation must match its intent${alternative}`);
    }
    if (variable && isPointerLike(variable.type) && fields.varType === variable.type) {
      return report("varType must capture the element type of var");
    }
    const makesCopy = WITH_RECIPE.includes(called);
    if (variable && !makesCopy && (fields.accVar ?? results[0]).type !== variable.type) {
      return report("input and output types must match");
    }
    const wrong = fields.modifiers.filter((modifier) => !modifiers.includes(modifier));
    if (wrong.length > 0) {
      const invalid = `invalid data clause modifiers: ${wrong.join(",")}`;
      return report(modifiers.length > 0 ? invalid : "no data clause modifiers are allowed");
    }
    if (!WITH_RECIPE.includes(name)) return;
    if (recipe === undefined) {
      // A type that can be mapped by value says itself how it is copied.
      if ((variable && isPointerLike(variable.type)) || name === "reduction") report(`recipe expected for ${name}`);
    } else if (symbols(recipe)?.name !== `acc.${name}.recipe`) {
      report(`expected symbol reference ${symbolName(recipe)} to point to a ${name} declaration`);
    }
  };
}
