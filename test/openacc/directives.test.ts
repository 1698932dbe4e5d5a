// The directive grammar and the rules of a single directive, with a stand-in for a front end.
import { describe, expect, test } from "vitest";
import { clausesFor } from "../../src/openacc/devices.ts";
import { directives } from "../../src/openacc/directives.ts";
import { parseDirective } from "../../src/openacc/parse.ts";
import { resolveDirective } from "../../src/openacc/resolve.ts";
import { Diagnostics } from "../../src/source/diagnostic.ts";
import { SourceFile, spanText, type Span } from "../../src/source/text.ts";

const c = {
  ignoresCase: false,
  blanksOptional: false,
  backslashEscapes: true,
  reductionOperators: { "+": "add", "-": "add", "&&": "land" },
} as const;
const fortran = {
  ignoresCase: true,
  blanksOptional: true,
  backslashEscapes: false,
  reductionOperators: { ".and.": "land" },
} as const;

function operand(span: Span) {
  const expr = spanText(span);
  return {
    expr,
    type: /^\d*\.\d/.test(expr) ? "real" : "integer",
    constant: /^-?\d+$/.test(expr) ? Number(expr) : undefined,
  } as const;
}

function read(text: string, syntax: typeof c | typeof fortran = c) {
  const diagnostics = new Diagnostics();
  const parsed = parseDirective(
    { source: new SourceFile("d", `${text}\nx(y): z)`), start: 0, end: text.length },
    syntax,
    diagnostics,
  );
  const directive =
    parsed && resolveDirective(parsed, { expression: operand, variable: operand, procedure: operand }, diagnostics);
  return { directive: directive!, found: diagnostics.all };
}

/** The directive in a canonical spelling, with `|` between arguments. */
function respell(text: string, syntax?: typeof fortran) {
  const { directive, found } = read(text, syntax);
  expect(found).toEqual([]);
  const clauses = directive.clauses.map(({ name, modifiers, operator, arguments: given }) => {
    const parts = given.map(({ label, word, operand }) => `${label ? `${label}=` : ""}${word ?? operand?.expr}`);
    return (
      name +
      [...modifiers, operator ?? []]
        .flat()
        .map((each) => `.${each}`)
        .join("") +
      (parts.length ? `(${parts.join("|")})` : "")
    );
  });
  return [directive.name + (directive.target ? `[${spanText(directive.target.span)}]` : ""), ...clauses].join(" ");
}

describe("grammar", () => {
  test.each([
    ["parallel  loop gang,vector copy(a[0:n], s.p[f(1,2):n])", "parallel loop gang vector copy(a[0:n]|s.p[f(1,2):n])"],
    [
      "data copy(always, capture: a) create(zero:b) copyin(readonly)",
      "data copy.always.capture(a) create.zero(b) copyin(readonly)",
    ],
    [
      "loop gang(static:*, 4) worker(2) vector(length: n ? 1 : 2)",
      "loop gang(static=*|num=4) worker(num=2) vector(length=n ? 1 : 2)",
    ],
    ["loop collapse(force:2) reduction(&&:a,b)", "loop collapse.force(2) reduction.land(a|b)"],
    ["loop tile(*, 8)", "loop tile(*|8)"],
    ["wait(devnum: d : queues: 1, ns::q) async", "wait wait(devnum=d|queues=1|queues=ns::q) async"],
    ["cache(readonly: a[i:4])", "cache cache.readonly(a[i:4])"],
    ['routine(f) gang(dim:2) bind("a)b")', "routine[f] gang(dim=2) bind(a)b)"],
    ["update self(a, b) if(c == ')')", "update self(a|b) if(c == ')')"],
    ["serial self dtype(ACC_DEVICE_NVIDIA, host) async", "serial self device_type(nvidia|host) async"],
    ["atomic capture if(c)", "atomic capture if(c)"],
  ])("%s", (text, expected) => expect(respell(text)).toBe(expected));

  test.each([
    ["ENTERDATA COPYIN(A(1:N), /B/)", "enter data copyin(A(1:N)|/B/)"],
    ["Parallel Loop Reduction(.AND.:ok) Default(NONE)", "parallel loop reduction.land(ok) default(none)"],
    ["routine seq bind('c:\\')", "routine seq bind(c:\\)"],
  ])("Fortran: %s", (text, expected) => expect(respell(text, fortran)).toBe(expected));
});

test.each([
  ["", "unknown-directive"],
  ["PARALLEL", "unknown-directive"],
  ["enter", "unknown-directive"],
  ["parallel() async", "directive-syntax"],
  ["parallel copy", "directive-syntax"],
  ["parallel copy(", "directive-syntax"],
  ["parallel copy(a,)", "directive-syntax"],
  ["parallel async(1, 2) toString", "directive-syntax unknown-clause"],
  ["parallel copy(zero: a) copyin(always, always: b)", "directive-syntax directive-syntax"],
  ["enter data copyin(capture: a)", "directive-syntax"],
  ["kernels loop num_gangs(1, 2)", "directive-syntax"],
  ["parallel num_gangs(1, 2, 3, 4)", "directive-syntax"],
  ["parallel reduction(a) default(all)", "directive-syntax directive-syntax"],
  ["wait(1, devnum: 2: 3)", "directive-syntax"],
  ["routine gang(4)", "directive-syntax"],
  ["routine vector(4)", "directive-syntax"],
  ["routine seq bind(1)", "directive-syntax"],
  ["set device_type(host, nvidia)", "directive-syntax"],
  ["kernels private(a)", "portability"],
  ["kernels gang", "clause-not-allowed"],
  ["serial num_gangs(1)", "clause-not-allowed"],
  ["update if(c)", "missing-clause"],
  ["parallel if(a) if(b)", "repeated-clause"],
  ["parallel async device_type(*) async async(1)", "repeated-clause"],
  ["loop gang(static:1, static:2)", "repeated-clause"],
  ["loop gang(2, dim:1)", "conflicting-clauses"],
  ["loop seq gang vector", "conflicting-clauses conflicting-clauses"],
  ["loop auto device_type(host) seq", "conflicting-clauses"],
  ["atomic read write", "conflicting-clauses"],
  ["loop device_type(host) seq device_type(nvidia, HOST) collapse(2)", "repeated-device-type"],
  ["loop device_type(host, host)", "repeated-device-type"],
  ["parallel vector_length(1) device_type(nvida) vector_length(2)", "unknown-device-type"],
  ["loop device_type(*) private(a)", "clause-after-device-type"],
  ["loop collapse(n) tile(0) gang(dim:4)", "operand-type operand-type operand-type"],
  ["wait(1.5)", "operand-type"],
  ["data", "portability"],
  ["loop shortloop __unroll(4, ')') seq", "portability portability"],
  ["routine bind(g)", "portability"],
  ["data pcopy(a),", "portability portability"],
  ["loop reduction(-:a)", "portability"],
  ["exit data copyout(zero: a)", "portability"],
  ["loop device_type(*, host)", "portability"],
])("'%s' gives %s", (text, rules) => {
  const { directive, found } = read(text);
  expect(found.map(({ rule }) => rule).join(" ")).toBe(rules);
  expect(directive?.valid ?? false).toBe(rules.startsWith("portability"));
});

test.each([
  ["paralel", "parallel"],
  ["loop colapse(2)", "collapse"],
  ["loop device_type(nvida)", "nvidia"],
  ["loop device_type(cuda)", "nvidia"],
  ["loop device_type(acc_device_radeon)", "radeon"],
])("'%s' suggests '%s'", (text, meant) => {
  const [{ message, fix }] = read(text).found;
  expect(message).toContain(`did you mean '${meant}'?`);
  expect(fix?.edits[0].replacement).toBe(meant);
});

test("a device gets its own group or that of '*', and the defaults that the group does not repeat", () => {
  const { directive } = read(
    "parallel async(1) num_gangs(2) device_type(*) async(3) device_type(nvidia, radeon) num_gangs(4)",
  );
  const clausesOn = (device: "none" | "host" | "radeon") =>
    clausesFor(directive, device).map(({ span }) => spanText(span));
  expect(clausesOn("none")).toEqual(["async(1)", "num_gangs(2)"]);
  expect(clausesOn("host")).toEqual(["num_gangs(2)", "async(3)"]);
  expect(clausesOn("radeon")).toEqual(["async(1)", "num_gangs(4)"]);
});

test("a directive cut off anywhere is reported within its own text", () => {
  const text =
    'parallel loop copy(always: a[0:n], b) wait(devnum: 1: queues: 2) if(s == "x\\"") gang(static:*) reduction(+:s)';
  for (const name of Object.keys(directives)) {
    for (let length = 0; length <= text.length; length++) {
      const cut = text.slice(0, length).replace("parallel loop", name);
      for (const { span } of read(cut).found) expect(span.end).toBeLessThanOrEqual(cut.length);
    }
  }
});
