/**
 * Makes device code call the procedure that a routine's `bind` clause names (OpenACC 2.15.1).
 *
 *     acc.routine @r func(@f) bind("g")             func.func private @g()
 *     acc.serial { func.call @f() }          ->     acc.serial { func.call @g() }
 */
import * as acc from "../../dialects/acc/index.ts";
import type { DeviceType } from "../../dialects/acc/index.ts";
import * as gpu from "../../dialects/gpu.ts";
import { Builder } from "../../ir/builder.ts";
import { symbolName } from "../../ir/literals.ts";
import { nameOf, spanOf, symbolsOf, tableOf } from "../../ir/module.ts";
import type { Operation } from "../../ir/operation.ts";
import type { Diagnostics } from "../../source/diagnostic.ts";
import { Interned } from "../../source/maps.ts";
import { decode } from "../../source/text.ts";
import {
  boundName,
  deviceTypeOption,
  isRoutine,
  offloadRegions,
  routinesOf,
  type Routine,
} from "../analysis/device-code.ts";
import { referencedSymbol } from "../analysis/variables.ts";
import { definePass, type PassOption } from "../pass.ts";
import { functionsIn, setReferencedSymbol } from "../rewrite.ts";

/** A call of a routine, or a use of its address, in device code. */
interface Mention {
  readonly op: Operation;
  /** The construct or function that makes the op device code. */
  readonly owner: Operation;
  readonly procedure: Operation;
  readonly routines: readonly Routine[];
  /** The nearest symbol table around the op. `local` holds its symbols. */
  readonly table: Operation;
  readonly local: Map<string, Operation>;
}

function mentionsIn(root: Operation): Mention[] {
  const code = new Set(offloadRegions(root));
  const addIfOfDevice = (op: Operation): void => {
    if (op.is(gpu.FuncOp) || acc.isSpecializedRoutine(op)) code.add(op);
  };
  for (const procedure of functionsIn(root)) addIfOfDevice(procedure);
  const tables = new Interned(symbolsOf);
  const outermost = tables.of(root.closest(({ parent }) => !parent) ?? root);
  const mentions: Mention[] = [];
  for (const owner of code) {
    const table = tableOf(owner);
    const local = tables.of(table);
    owner.walk((op) => {
      const name = referencedSymbol(op);
      const procedure = name === undefined ? undefined : (local.get(name) ?? outermost.get(name));
      if (!procedure) return;
      const routines = [...routinesOf(procedure, local), ...routinesOf(procedure, outermost)];
      mentions.push({ op, owner, procedure, routines, table, local });
    });
  }
  return mentions;
}

function stringTargets({ routines }: Mention): string[] {
  return routines.flatMap(({ fields }) => fields.bindStrName ?? []);
}

function declareLike(procedure: Operation, sym_name: string, builder: Builder): Operation {
  const { function_type, arg_attrs, res_attrs } = procedure.fields;
  return builder.create(procedure.definition, {
    sym_name,
    function_type,
    arg_attrs,
    res_attrs,
    sym_visibility: "private",
  });
}

function declareTarget({ procedure, table, local }: Mention, name: string): void {
  if (!local.has(name))
    local.set(name, declareLike(procedure, name, new Builder(table.body, undefined, procedure.location)));
}

function reportMissing({ op, table }: Mention, name: string, device: DeviceType, diagnostics: Diagnostics): void {
  const tableName = nameOf(table);
  const place = `'${table.name}'${tableName === undefined ? "" : ` ${symbolName(tableName)}`}`;
  const target = `string-bound ACC routine target '${decode(name)}' selected for device type '${device}'`;
  const advice = `run ${materializeBindTargets.name}{device-type=${device}} on this ${place} before acc-bind-routine`;
  diagnostics.error("invalid-ir", spanOf(op), `${target} was not materialized in the enclosing ${place}`, [
    { span: spanOf(table), message: advice },
  ]);
}

export const bindRoutine = definePass("acc-bind-routine", {
  summary: "Redirects the calls of a routine with a `bind` clause, in device code, to the bound name.",
  description: `Device code is a compute construct, a \`gpu.func\`, or a function marked \`acc.specialized_routine\`. A name in quotes must
have been declared, as \`acc-materialize-routine-bind-targets\` does. Any other that the module lacks gets the routine's type.`,
  local: true,
  options: { "device-type": deviceTypeOption },
  run(root, { options, diagnostics }) {
    const device = options["device-type"];
    for (const mention of mentionsIn(root)) {
      const bound = boundName(mention.routines, device);
      // The bound procedure may itself be a wrapper around the routine.
      if (bound === undefined || bound === nameOf(mention.owner)) continue;
      if (!mention.local.has(bound) && stringTargets(mention).includes(bound)) {
        reportMissing(mention, bound, device, diagnostics);
      } else {
        declareTarget(mention, bound);
        setReferencedSymbol(mention.op, bound);
      }
    }
  },
});

const oneDeviceOrAll: PassOption<DeviceType> = {
  summary: "the device whose `device_type` clauses apply, or `star` to declare the names for all",
  initial: "star",
  choices: ["star", ...(deviceTypeOption.choices ?? [])],
};

export const materializeBindTargets = definePass("acc-materialize-routine-bind-targets", {
  summary: "Declares each name in quotes that `bind` gives to a routine which device code uses.",
  description: "It does so in one table of symbols, and not in those nested in it.",
  local: true,
  options: {
    "device-type": oneDeviceOrAll,
    "make-routines": {
      summary:
        "declare instead what each routine is bound to on that device, and make it a routine with the same clauses",
      initial: false,
    },
  },
  run(root, { options, diagnostics }) {
    const device = options["device-type"];
    if (!root.has("symbolTable")) {
      diagnostics.error("invalid-ir", spanOf(root), "root operation must have the SymbolTable trait");
    } else if (options["make-routines"]) {
      makeRoutinesOfBoundProcedures(root, device);
    } else {
      for (const mention of mentionsIn(root).filter(({ table }) => table === root)) {
        const chosen = boundName(mention.routines, device);
        for (const name of stringTargets(mention))
          if (device === "star" || name === chosen) declareTarget(mention, name);
      }
    }
  },
});

function makeRoutinesOfBoundProcedures(module: Operation, device: DeviceType): void {
  const symbols = symbolsOf(module);
  for (const procedure of [...symbols.values()]) {
    const routines = routinesOf(procedure, symbols);
    const name = boundName(routines, device);
    if (name === undefined || name === nameOf(procedure)) continue;
    const target = symbols.get(name) ?? declareLike(procedure, name, Builder.after(procedure));
    symbols.set(name, target);
    if (isRoutine(target)) continue;
    const binds = {
      bindIdName: undefined,
      bindIdNameDeviceType: undefined,
      bindStrName: undefined,
      bindStrNameDeviceType: undefined,
    };
    const sym_name = `${nameOf(routines[0])}_bound`;
    Builder.after(target).create(acc.RoutineOp, {
      ...routines[0].fields,
      ...binds,
      sym_name,
      func_name: [name],
      nohost: false,
    });
    target.setAttribute(acc.ROUTINE_INFO, acc.RoutineInfoAttr.get([sym_name]));
  }
}
