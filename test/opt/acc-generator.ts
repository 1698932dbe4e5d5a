// Generates the text of acc ops with any combination of clauses and device types. Some of it is invalid.
import fc from "fast-check";

type Text = fc.Arbitrary<string>;
type Part = Text | string;

const text = (part: Part) => (typeof part === "string" ? fc.constant(part) : part);
const one = (...parts: Part[]): Text => fc.oneof(...parts.map(text));
const maybe = (part: Part): Text => one("", part);
const rarely = (part: Part): Text => fc.oneof({ weight: 5, arbitrary: fc.constant("") }, text(part));
const t = (strings: TemplateStringsArray, ...parts: Part[]): Text =>
  fc.tuple(...parts.map(text)).map((values) => String.raw({ raw: strings }, ...values));
const list = (item: Text, maxLength = 3): Text =>
  fc.array(item, { minLength: 1, maxLength }).map((items) => items.join(", "));
const some = (separator: string, parts: Part[]): Text =>
  fc.shuffledSubarray(parts).chain((chosen) => fc.tuple(...chosen.map(text)).map((items) => items.join(separator)));
const clauses = (...parts: Part[]) => some(" ", parts);
const dictionary = (...parts: Part[]) => some(", ", parts).map((entries) => entries && `{${entries}}`);
const attributes = (...parts: Part[]) => dictionary("test.mark", ...parts).map((text) => text && `attributes ${text}`);

const M = "memref<8xf32>";
const integer = one("%i : i32", "%l : i64", "%n : index");
const condition = "if(%c)";

// mlir-opt forgets `radeon` when it looks for clauses that conflict.
const deviceNames = ["none", "star", "default", "host", "multicore", "nvidia"];
const device = (name: string) => `#acc.device_type<${name}>`;
const devices = fc
  .shuffledSubarray(deviceNames, { minLength: 1, maxLength: 2 })
  .map((names) => `[${names.map(device).join(", ")}]`);

/** A value for each of some devices. mlir-opt reads a list of devices ahead of the values only for `wait` and `gang`. */
function perDevice(keyword: string, value: Text, before: Part = "", maxLength = 2): Text {
  return fc.shuffledSubarray(deviceNames, { minLength: 1, maxLength }).chain((names) => {
    const items = fc.tuple(...names.map((name) => t`${value}${name === "none" ? "" : ` [${device(name)}]`}`));
    return t`${keyword}(${before}${items.map((each) => each.join(", "))})`;
  });
}

const orBare = (keyword: string, ...rest: [Text, Part?, number?]) =>
  one(keyword, perDevice(keyword, ...rest), perDevice(keyword, ...rest));
const async = orBare("async", integer);
const wait = orBare("wait", t`{${maybe("devnum: ")}${list(integer)}}`, maybe(t`${devices}, `));
const bareQueues = [t`asyncOnly = ${devices}`, t`waitOnly = ${devices}`];
const sizes = [
  perDevice("num_gangs", t`{${list(integer)}}`),
  perDevice("num_workers", integer),
  perDevice("vector_length", integer),
];
const copies = [`private(%private : ${M})`, `firstprivate(%firstprivate : ${M})`, `reduction(%reduction : ${M})`];
const data = one(`dataOperands(%copyin : ${M})`, `dataOperands(%copyin, %create : ${M}, ${M})`);
const byDefault = t`defaultAttr = #acc<defaultvalue ${one("none", "present")}>`;

const compute = (name: string, end: string, ...own: Part[]) =>
  t`acc.${name} ${rarely("combined(loop)")} ${clauses(data, async, wait, condition, "self(%c)", ...copies, ...own)} {
    acc.${end}
  } ${attributes("selfAttr", byDefault, ...bareQueues)}`;

const gangArguments = fc
  .shuffledSubarray(["num", "dim", "static"], { minLength: 1 })
  .map((kinds) => `{${kinds.map((kind) => `${kind}=%i : i32`).join(", ")}}`);
const loopClauses = clauses(
  one(orBare("gang", gangArguments, maybe(t`${devices}, `), 1), `gang([${device("host")}])`),
  orBare("worker", integer),
  orBare("vector", integer),
  perDevice("tile", t`{${list(integer)}}`),
  `cache(%create : ${M})`,
  ...copies,
);
const mode = one(
  `independent = [${device("none")}]`,
  t`auto_ = [${device("none")}], seq = ${devices}`,
  t`seq = [${device("none")}]${maybe(t`, independent = ${devices}`)}`,
);
const collapse = rarely(t`, collapse = [2], collapseDeviceType = [${fc.constantFrom(...deviceNames).map(device)}]`);
const control =
  "control(%j : i32, %k : index) = (%i, %n : i32, index) to (%i, %n : i32, index) step (%i, %n : i32, index)";
const loopStart = t`acc.loop ${rarely(t`combined(${one("parallel", "serial", "kernels")})`)} ${loopClauses}`;
const twoGangs = t`"acc.loop"(%i, %i, %i, %l, %n) <{operandSegmentSizes = array<i32: 1, 1, 1, 2, 0, 0, 0, 0, 0, 0, 0>, ${mode},
  gangOperandsArgType = [#acc.gang_arg_type<Num>, #acc.gang_arg_type<Static>], gangOperandsSegments = array<i32: 1, 1>,
  gangOperandsDeviceType = [${device("host")}, ${device("star")}]}> ({ ^bb0(%j: i32): acc.yield }) : (i32, i32, i32, i64, index) -> ()`;
const loop = one(
  t`${loopStart} ${control} { acc.yield } attributes {${mode}${collapse}${maybe(t`, ${one("worker", "vector")} = ${devices}`)}${maybe(", inclusiveUpperbound = array<i1: true, false>")}}`,
  t`${loopStart} { scf.for %j = %n to %n step %n {}
    acc.yield } attributes {${mode}${collapse}${maybe(", unstructured")}}`,
);

// prettier-ignore
const dataClauses = [
  "copyin", "copyin_readonly", "copy", "copyout", "copyout_zero", "present", "create", "create_zero", "delete", "attach",
  "detach", "no_create", "private", "update_host", "update_self", "reduction", "declare_link", "cache_readonly",
];
const modifiers = one("zero", "readonly", "always", "alwaysin", "alwaysout,capture", "zero,always", "readonly,capture");
const dataAttributes = t`{name = "a\\22b"${rarely(t`, dataClause = #acc<data_clause acc_${one(...dataClauses)}>`)}${rarely(
  t`, modifiers = #acc<data_clause_modifier ${modifiers}>`,
)}${maybe(", structured = false")}${maybe(", implicit = true")}}`;
const variable = t`varPtr(%a : ${M}) ${rarely(`varType(tensor<8xf32>)`)}`;
const section = one("bounds(%bounds)", "bounds(%bounds, %bounds)");

const entry = (name: string, recipe = "") =>
  t`%0 = acc.${name} ${variable} ${recipe} ${clauses(section, async, `varPtrPtr(%p : !llvm.ptr)`)} -> ${M} ${dataAttributes}`;
const exit = (name: string, target: Part = "") =>
  t`acc.${name} accPtr(%copyin : ${M}) ${maybe(section)} ${maybe(async)} ${target} ${dataAttributes}`;

const oneQueue = one("async", t`async(${integer})`);
const waits = one("wait", "wait(%i, %l : i32, i64)", "wait_devnum(%i : i32) wait(%n : index)");
const deviceNumber = t`device_num(${integer})`;
const update = t`acc.atomic.update ${maybe(condition)} %x : memref<f32> {
  ^bb0(%old: f32):
    %new = arith.addf %old, %f : f32
    acc.yield %new : f32
  }`;
const read = t`acc.atomic.read ${maybe(condition)} %v = %x : memref<f32>, memref<f32>, f32`;
const write = t`acc.atomic.write ${maybe(condition)} %x = %f : memref<f32>, f32`;

// prettier-ignore
const plainEntries = [
  "firstprivate_map", "deviceptr", "present", "copyin", "create", "nocreate", "attach", "getdeviceptr", "update_device",
  "use_device", "declare_device_resident", "declare_link", "cache",
];

const statements: Text[] = [
  compute("parallel", "yield", ...sizes),
  compute("kernels", "terminator", ...sizes),
  compute("serial", "yield"),
  loop,
  loop,
  twoGangs,
  ...plainEntries.map((name) => entry(name)),
  ...["private", "firstprivate", "reduction"].map((name) => entry(name, `recipe(@${name})`)),
  ...["copyout", "update_host"].map((name) => exit(name, t`to ${variable}`)),
  ...["delete", "detach"].map((name) => exit(name)),
  t`acc.data ${clauses(data, async, wait, condition)} { acc.terminator } ${attributes(byDefault, ...bareQueues)}`,
  t`acc.kernel_environment ${clauses(data, async, wait)} { acc.wait }`,
  t`%0 = acc.use_device varPtr(%a : ${M}) -> ${M}
    acc.host_data dataOperands(%0 : ${M}) ${maybe(condition)} { acc.terminator } ${attributes("ifPresent")}`,
  t`%0 = acc.update_device varPtr(%a : ${M}) -> ${M}
    acc.update ${clauses(async, wait, condition)} dataOperands(%0 : ${M}) ${attributes("ifPresent")}`,
  t`acc.enter_data ${clauses(oneQueue, waits, condition)} ${data} ${attributes()}`,
  t`acc.exit_data ${clauses(oneQueue, waits, condition)} ${data} ${attributes("finalize")}`,
  t`acc.wait${maybe("(%i, %n : i32, index)")} ${clauses(oneQueue, "wait_devnum(%l : i64)", condition)} ${attributes()}`,
  t`acc.${one("init", "shutdown")} ${clauses(deviceNumber, condition)} ${attributes(t`device_types = ${devices}`)}`,
  t`acc.set ${clauses(deviceNumber, t`default_async(${integer})`, condition)} ${attributes(`device_type = ${device("radeon")}`)}`,
  t`%0 = acc.declare_enter ${data}
    acc.declare_exit ${clauses("token(%0)", data)}
    acc.declare ${data} { acc.terminator }`,
  t`%0 = acc.bounds ${clauses(...["lowerbound", "upperbound", "extent", "stride", "startIdx"].map((part) => t`${part}(${integer})`))}
    ${dictionary("strideInBytes = true")}`,
  t`%0 = acc.get_${one("lowerbound", "upperbound", "extent", "stride")} %bounds : (!acc.data_bounds_ty) -> index`,
  one(read, write, update),
  t`acc.atomic.capture ${maybe(condition)} { ${one(read, update)} \n ${one(read, update, write)} }`,
];

const recipes = `
acc.private.recipe @private : ${M} init { ^bb0(%a: ${M}): acc.yield %a : ${M} } destroy { ^bb0(%a: ${M}): acc.terminator }
acc.firstprivate.recipe @firstprivate : ${M} init { ^bb0(%a: ${M}): acc.yield %a : ${M} }
  copy { ^bb0(%a: ${M}, %b: ${M}): acc.terminator }
acc.reduction.recipe @reduction : ${M} reduction_operator <max> init { ^bb0(%a: ${M}): acc.yield %a : ${M} }
  combiner { ^bb0(%a: ${M}, %b: ${M}): acc.yield %a : ${M} }`;

const inFunction = (statement: Text) => t`${recipes}
func.func @f(%a: ${M}, %x: memref<f32>, %v: memref<f32>, %p: !llvm.ptr, %f: f32, %i: i32, %l: i64, %n: index, %c: i1) {
  %bounds = acc.bounds extent(%n : index)
  ${["copyin", "create"].map((name) => `%${name} = acc.${name} varPtr(%a : ${M}) -> ${M}`).join("\n")}
  ${["private", "firstprivate", "reduction"].map((name) => `%${name} = acc.${name} varPtr(%a : ${M}) recipe(@${name}) -> ${M}`).join("\n")}
  ${statement}
  return
}`;

const level = (keyword: string) => one(keyword, t`${keyword}(${devices})`);
const forDevice = maybe(fc.constantFrom(...deviceNames).map((name) => ` [${device(name)}]`));
const gangDimension = t`dim: ${one("1", "2", "3")} : i64${forDevice}`;
const levels = one(
  level("worker"),
  level("vector"),
  level("seq"),
  "gang",
  t`gang(${maybe(t`${devices}, `)}${gangDimension})`,
);
const bind = t`bind(${list(t`${one("@other", '"other name"')}${forDevice}`)})`;
const routine = t`acc.routine @r func(${one("@g", "@m::@g")}) ${clauses(bind, levels, "nohost", "implicit")} ${rarely(t`attributes {gang = ${devices}}`)}
func.func private @g() attributes {acc.routine_info = #acc.routine_info<[@r]>,
  acc.specialized_routine = #acc.specialized_routine<@r, <${one("seq", "gang_dim2", "worker", "vector")}>, "g">}`;

const declared = t`acc.global_${one("ctor", "dtor")} @action { acc.terminator } ${attributes(
  t`acc.declare = #acc.declare<dataClause = acc_${one(...dataClauses)}${maybe(", implicit = true")}>`,
  t`acc.declare_action = #acc.declare_action<${one("postAlloc = @a", "preDealloc = @b, preAlloc = @a")}>`,
  'acc.var_name = #acc.var_name<"x">',
  "test.construct = #acc<construct acc_construct_enter_data>",
  "test.recipe = #acc.recipe_kind<reduction_recipe>",
)}`;

/** One for each kind of statement, so that a sample of each leaves no op out. */
export const accModules: Text[] = [...statements.map(inFunction), routine, routine, declared];
