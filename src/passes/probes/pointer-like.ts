/**
 * Shows the code that a host dialect emits to allocate, free, copy, load, store or cast a variable. The code stays in the IR.
 *
 *     %p = memref.alloca() {test.ptr}      ->      %p = memref.alloca() {test.ptr}
 *                                                  %0 = memref.load %p[]
 */
import * as acc from "../../dialects/acc/index.ts";
import * as arith from "../../dialects/arith.ts";
import type { Host, Storage } from "../../hosts/host.ts";
import { hostOf } from "../../hosts/index.ts";
import { TypeAttr } from "../../ir/attributes.ts";
import { Builder } from "../../ir/builder.ts";
import type { Type } from "../../ir/entity.ts";
import type { Operation, Value } from "../../ir/operation.ts";
import { typeText } from "../../ir/print/entities.ts";
import { opPrinter } from "../../ir/print/index.ts";
import { isPointerLike } from "../../ir/types.ts";
import { viewedRoot } from "../analysis/variables.ts";
import { definePass } from "../pass.ts";
import { markedOps } from "./marks.ts";

/** A marked op's first pointer-like result, with what its dialect knows of it. */
interface Pointer {
  readonly op: Operation;
  readonly value: Value;
  readonly host: Host;
  readonly varType: Type;
  readonly storage: Storage | undefined;
}

/**
 * An action emits its code and returns the lines that describe it. If it cannot, it emits nothing and returns
 * undefined.
 */
type Action = (builder: Builder, pointer: Pointer) => string[] | undefined;

/** The number that `store` writes. */
const SAMPLE = 42;

function markedPointers(root: Operation, mark: string): Pointer[] {
  return markedOps(root, mark).flatMap((op) => {
    const value = op.results.find(({ type }) => isPointerLike(type));
    const host = value && hostOf(value.type);
    const varType = value && host?.variableType(value);
    return value && host && varType ? { op, value, host, varType, storage: host.storage(value, varType, 0) } : [];
  });
}

function isScalar({ host, value, varType }: Pointer): boolean {
  return host.category(value, varType) === "scalar";
}

const actions: Readonly<Record<string, Action>> = {
  alloc(builder, { storage, value }) {
    if (!storage) return undefined;
    const copy = storage.allocate(builder, value, []);
    copy.definingOp?.setAttribute(acc.VarNameAttr.name, acc.VarNameAttr.get("test_alloc"));
    return [`needs free: ${storage.release !== undefined}`];
  },
  free(builder, { host, value }) {
    const allocation = viewedRoot(value).definingOp;
    if (allocation?.has("alloca")) return [];
    if (!allocation?.has("allocates") || !host.free) return undefined;
    host.free(builder, value);
    return [];
  },
  load(builder, pointer) {
    if (!isScalar(pointer)) return undefined;
    const { type } = pointer.host.load(builder, pointer.value, pointer.varType);
    return [`Loaded value type: ${typeText(type)}`];
  },
  store(builder, pointer) {
    const { host, value, varType } = pointer;
    const isFloat = arith.floatLike.test(varType);
    if (!isScalar(pointer) || !(isFloat || arith.integerLike.test(varType))) return undefined;
    const constant = isFloat ? arith.floatConstant : arith.integerConstant;
    host.store(builder, constant(builder, SAMPLE, varType), value);
    return [];
  },
  cast(builder, { op, host, value }) {
    const type = op.attributes?.get("cast_dest")?.as(TypeAttr);
    const cast = type && (type === value.type ? value : host.cast?.(builder, value, type));
    return cast && [`Cast result type: ${typeText(cast.type)}`];
  },
};

/** What one action did. `subject` names the marked ops, once the values have their final names. */
interface Trial {
  subject(show: (op: Operation) => string): string;
  readonly lines: readonly string[] | undefined;
  readonly generated: readonly Operation[];
}

function attempt(action: Action, pointer: Pointer, subject: Trial["subject"]): Trial {
  const builder = Builder.after(pointer.op);
  const lines = action(builder, pointer);
  const generated: Operation[] = [];
  for (let op = pointer.op.next; op && op !== builder.anchor; op = op.next) generated.push(op);
  return { subject, lines, generated };
}

function attemptCopy(source: Pointer, target: Pointer): Trial {
  const copy: Action = (builder, { storage, value }) => {
    if (!storage || value.type !== source.value.type) return undefined;
    storage.copy(builder, source.value, value, []);
    return [];
  };
  return attempt(copy, target, (show) => `copy from source: ${show(source.op)} to destination: ${show(target.op)}`);
}

function trialsOf(root: Operation, mode: string): Trial[] {
  if (mode === "copy") {
    const targets = markedPointers(root, "test.dest_ptr");
    return markedPointers(root, "test.src_ptr").flatMap((source) => targets.map((each) => attemptCopy(source, each)));
  }
  return markedPointers(root, mode === "cast" ? "test.cast" : "test.ptr").map((pointer) =>
    attempt(actions[mode], pointer, (show) => `${mode} for operation: ${show(pointer.op)}`),
  );
}

function describeTrials(root: Operation, mode: string): string[] {
  const trials = trialsOf(root, mode);
  const show = opPrinter(root);
  return trials.flatMap(({ subject, lines, generated }) => {
    if (!lines) return `Failed to generate ${subject(show)}`;
    const details = [...lines, ...generated.map((op) => `Generated: ${show(op)}`)];
    return [`Successfully generated ${subject(show)}`, ...details.map((line) => `\t${line}`)];
  });
}

function describeResults(root: Operation): string[] {
  const show = opPrinter(root);
  const marked = ["test.ptr", "test.src_ptr", "test.dest_ptr"].flatMap((mark) => markedOps(root, mark));
  return marked.flatMap((op) => {
    const results = op.results.map(
      ({ type }, at) => `  Result ${at} is ${isPointerLike(type) ? "" : "NOT "}PointerLikeType: ${typeText(type)}`,
    );
    return [`Operation: ${show(op)}`, ...results, ""];
  });
}

export const testPointerLike = definePass("test-acc-pointer-like-interface", {
  summary: "Emits and shows the code that acts on each pointer with a `test.ptr` attribute.",
  description:
    "`copy` goes from each `test.src_ptr` to each `test.dest_ptr`, and `cast` takes each `test.cast` to its `cast_dest`.",
  local: true,
  options: {
    "test-mode": {
      summary: "the action; `walk` only says which results are pointers",
      initial: "walk",
      choices: ["walk", "copy", ...Object.keys(actions)],
    },
  },
  run(root, { options: { "test-mode": mode }, print }) {
    for (const line of mode === "walk" ? describeResults(root) : describeTrials(root, mode)) print(line, "stderr");
  },
});
