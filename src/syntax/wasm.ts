/** The WebAssembly build of a parser, which serves wherever the addon does not. */
import { Buffer } from "node:buffer";
import type { ParserBinary } from "./parser.ts";

interface Exports {
  memory: { buffer: ArrayBuffer };
  shim_describe(): number;
  shim_input(length: number): number;
  shim_parse(input: number, length: number): number;
  shim_length(): number;
}

/** The part of the global that we use; Node's type definitions leave it out. */
declare const WebAssembly: {
  Module: new (code: Uint8Array) => object;
  Instance: new (module: object, imports: object) => { exports: Exports };
};

const NOT_IMPLEMENTED = 52;

export function instantiateParser(code: Uint8Array): ParserBinary {
  const readClock = (_clock: number, _precision: bigint, result: number): number => {
    new DataView(shim.memory.buffer).setBigInt64(result >>> 0, BigInt(Date.now()) * 1_000_000n, true);
    return 0;
  };
  // The runtime's logging imports other system calls, but we never turn it on.
  const system = new Proxy({}, { get: (_, name) => (name === "clock_time_get" ? readClock : () => NOT_IMPLEMENTED) });
  const shim: Exports = new WebAssembly.Instance(new WebAssembly.Module(code), { wasi_snapshot_preview1: system })
    .exports;
  return {
    describe() {
      const start = shim.shim_describe();
      const memory = Buffer.from(shim.memory.buffer);
      return memory.toString("utf8", start, memory.indexOf(0, start));
    },
    parse(bytes) {
      const input = shim.shim_input(bytes.length) >>> 0;
      new Uint8Array(shim.memory.buffer).set(bytes, input);
      const nodes = shim.shim_parse(input, bytes.length) >>> 0;
      return new Int32Array(shim.memory.buffer, nodes, shim.shim_length()).slice();
    },
  };
}
