/**
 * Makes Fortran's polymorphism work on a GPU. A descriptor from the host names its dynamic type by a host address, which device
 * code cannot follow. So each file registers its types, and the runtime gives the GPU a table of them; see runtime/gpu/types.c.
 *
 *     fir.dispatch "area"(%shape)      ->     %f = __acc_binding(<the type of %shape>, 2)
 *                                             fir.call %f(%shape)
 */
import * as acc from "../../../dialects/acc/index.ts";
import * as cf from "../../../dialects/cf.ts";
import * as fir from "../../../dialects/fir/index.ts";
import { Integers } from "../../../dialects/integers.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import { toPointer } from "../../../hosts/fir/memory.ts";
import { layoutOf } from "../../../hosts/fir/layout.ts";
import { Builder } from "../../../ir/builder.ts";
import type { OpOf } from "../../../ir/definition.ts";
import type { Type } from "../../../ir/entity.ts";
import { functionTypeOf } from "../../../ir/fields.ts";
import { DESCRIPTOR_ADDENDUM } from "../../../ir/layout.ts";
import { definedName, symbolsOf } from "../../../ir/module.ts";
import { typesOf, type Operation, type Value } from "../../../ir/operation.ts";
import { FunctionType, i64, i8, none } from "../../../ir/types.ts";
import { hashOf } from "../../../source/hash.ts";
import { known } from "../../../source/invariant.ts";
import { definePass } from "../../pass.ts";
import { createConstructor } from "../device/link.ts";
import { Stops } from "../device/stops.ts";
import { deviceRoutines } from "../dimensions.ts";
import { stackOf } from "../stack.ts";

/**
 * Returns the number that identifies a type on the device. Its highest bit is set, so it differs from every address.
 */
function idOf(type: Type): bigint {
  return BigInt.asIntN(64, BigInt(`0x${hashOf(type.cast(fir.RecordType).name)}`) | (1n << 63n));
}

export const gpuPolymorphism = definePass("acc-gpu-polymorphism", {
  summary:
    "Makes Fortran's `select type` and type-bound calls in GPU code use a table of types, and registers the module's.",
  description: "Run it after `acc-compute-lowering`.",
  run(module) {
    const types = new Types(module);
    for (const code of [...module.collect(acc.ComputeRegionOp), ...deviceRoutines(module)]) types.lower(code);
    types.register();
  },
});

class Types {
  private readonly stops: Stops;
  private readonly infos: ReadonlyMap<Type, OpOf<typeof fir.TypeInfoOp>>;

  constructor(private readonly module: Operation) {
    this.stops = new Stops(module);
    const infos = module.body.ops.flatMap((op) => (op.is(fir.TypeInfoOp) ? [[op.fields.type, op] as const] : []));
    this.infos = new Map(infos);
  }

  lower(code: Operation): void {
    for (const box of [...code.collect(fir.EmboxOp), ...code.collect(fir.ReboxOp)]) this.stateType(box.untyped);
    for (const dispatch of code.collect(fir.DispatchOp)) this.lowerDispatch(dispatch);
    for (const selection of code.collect(fir.SelectTypeOp)) this.lowerSelection(selection);
  }

  register(): void {
    const { runtime } = this.stops;
    const described = [...this.infos.values()].filter((info) => !definedName(info).startsWith("_QM__fortran_"));
    if (described.length === 0) return;
    createConstructor(this.module, "__acc_register_types", (builder) => {
      for (const { fields, body } of described) {
        const tag = toPointer(
          builder,
          fir.convert(builder, builder.value(fir.TypeDescOp, { in_type: fields.type }), fir.ref(i8)),
        );
        const bindings = runtime.text(
          builder,
          entriesIn(body?.ops)
            .map(({ proc }) => `${proc} `)
            .join(""),
        );
        runtime.call(builder, "__acc_register_type", [
          tag,
          idOf(fields.type),
          fields.parent_type ? idOf(fields.parent_type) : 0,
          bindings,
        ]);
      }
    });
  }

  /**
   * Stores the type in a descriptor that GPU code creates for data that is not polymorphic, where Flang's back end
   * leaves it out.
   */
  private stateType(box: Operation): void {
    const { result } = box;
    const type = fir.elementType(result.type);
    const isInherited = box.operands.some((operand) => operand.type.is(fir.ClassType));
    const isRead =
      result.type.is(fir.ClassType) ||
      result.users.some((user) => user.results.some((each) => each.type.is(fir.ClassType)));
    const stated = type.is(fir.RecordType) ? type : fir.elementType(box.operands[0].type);
    if (isInherited || !isRead || !stated.is(fir.RecordType)) return;
    const { uses } = result;
    const builder = Builder.after(box);
    const copy = stackOf(box).value(fir.AllocaOp, { in_type: result.type });
    fir.store(builder, result, copy);
    const addr = llvm.gep(builder, toPointer(builder, copy), i8, [layoutOf(result.type).size - DESCRIPTOR_ADDENDUM]);
    builder.create(llvm.StoreOp, { value: new Integers(builder).of(idOf(stated)), addr });
    const again = fir.load(builder, copy);
    for (const use of uses) use.set(again);
  }

  private dynamicTypeOf(builder: Builder, box: Value): Value {
    const tag = builder.value(fir.BoxTypeDescOp, { box }, fir.TypeDescType.get(none));
    const type = this.stops.runtime.call(builder, "__acc_dynamic_type", [
      toPointer(builder, fir.convert(builder, tag, fir.ref(i8))),
    ]);
    const cause = "this object's type comes from a file that was not built for the GPU";
    this.stops.when(builder, new Integers(builder).compare("slt", type, 0), cause);
    return type;
  }

  private lowerDispatch(dispatch: OpOf<typeof fir.DispatchOp>): void {
    const { method, object, args } = dispatch.fields;
    const builder = Builder.before(dispatch);
    const info = known(this.infos.get(fir.elementType(object.type)), "the bindings of a polymorphic object's type");
    const position = entriesIn(info.body.ops).findIndex((entry) => entry.method === method);
    const address = this.stops.runtime.call(builder, "__acc_binding", [this.dynamicTypeOf(builder, object), position]);
    const cause = `for this object's type, '${method}' is bound to a procedure that has no 'routine seq' directive`;
    this.stops.when(builder, new Integers(builder).compare("eq", address, 0), cause);
    const results = typesOf(dispatch.results);
    const callee = fir.convert(builder, address, FunctionType.get({ inputs: typesOf(args), results }));
    dispatch.replaceWith(builder.create(fir.CallOp, { args: [callee, ...args] }, results).results);
  }

  /**
   * Turns the guards for derived types into tests, in order of precedence. Flang's back end lowers the other guards.
   */
  private lowerSelection(selection: OpOf<typeof fir.SelectTypeOp>): void {
    const guards = fir.casesOf(selection.fields).map((each) => {
      const exact = each.tag.as(fir.ExactTypeAttr);
      const type = exact ?? each.tag.as(fir.SubclassAttr);
      return { each, type: type?.is(fir.RecordType) ? type : undefined, isExact: exact !== undefined };
    });
    const derived = guards.flatMap(({ each, type, isExact }) => (type ? { each, type, isExact } : []));
    if (derived.length === 0) return;
    derived.sort((a, b) => Number(b.isExact) - Number(a.isExact) || this.depthOf(b.type) - this.depthOf(a.type));
    const { selector } = selection.fields;
    let builder = Builder.before(selection);
    const actual = this.dynamicTypeOf(builder, selector);
    for (const { each, type, isExact } of derived) {
      const matches = this.stops.runtime.call(builder, "__acc_is_of_type", [actual, idOf(type), Number(isExact)]);
      const falseDest = selection.parentBlock.parentRegion.append();
      const condition = new Integers(builder).compare("ne", matches, 0);
      builder.create(cf.CondBranchOp, { condition, trueDest: each.target, trueDestOperands: each.operands, falseDest });
      builder = new Builder(falseDest, undefined, selection.location);
    }
    const others = guards.flatMap(({ each, type }) => (type ? [] : each));
    builder.create(fir.SelectTypeOp, { selector, ...fir.cases(others) });
    selection.erase();
  }

  private depthOf(type: Type): number {
    const parent = this.infos.get(type)?.fields.parent_type;
    return parent ? 1 + this.depthOf(parent) : 0;
  }
}

function entriesIn(ops: readonly Operation[] = []): OpOf<typeof fir.DTEntryOp>["fields"][] {
  return ops.flatMap((op) => (op.is(fir.DTEntryOp) ? op.fields : []));
}

/**
 * Exports the address of each routine that a type may be bound to. The runtime finds it in a variable with the
 * routine's name and the suffix `$address`.
 */
export function exportBindings(host: Operation, device: Operation): void {
  const infos = host.body.ops.filter((op) => op.is(fir.TypeInfoOp));
  const bound = new Set(infos.flatMap(({ body }) => entriesIn(body?.ops).map(({ proc }) => proc)));
  for (const [name, routine] of symbolsOf(device)) {
    const level = routine.attributes?.get(acc.SPECIALIZED_ROUTINE)?.as(acc.SpecializedRoutineAttr)?.level;
    const takesObject = routine.has("function") && routine.body?.arguments.some(({ type }) => type.is(fir.ClassType));
    if (level !== "seq" || !routine.body || !(takesObject || bound.has(name))) continue;
    const builder = new Builder(device.body, undefined, routine.location);
    const sym_name = `${name}$address`;
    const global = builder.create(fir.GlobalOp, { sym_name, symref: sym_name, type: i64 });
    builder.fill(global.regions[0], [], () => {
      const address = builder.value(fir.AddrOfOp, { symbol: name }, known(functionTypeOf(routine), "a routine's type"));
      builder.create(fir.HasValueOp, { resval: fir.convert(builder, address, i64) });
    });
  }
}
