/** Every dialect that the MLIR parser reads in custom form. */
import { Registry } from "../ir/dialect.ts";
import * as builtin from "../ir/module.ts";
import * as acc from "./acc/index.ts";
import * as affine from "./affine.ts";
import * as arith from "./arith.ts";
import * as cf from "./cf.ts";
import * as cir from "./cir/index.ts";
import * as complex from "./complex.ts";
import * as cuf from "./cuf.ts";
import * as fir from "./fir/index.ts";
import * as func from "./func.ts";
import * as gpu from "./gpu.ts";
import * as hlfir from "./hlfir/index.ts";
import * as llvm from "./llvm/index.ts";
import * as math from "./math.ts";
import * as memref from "./memref.ts";
import * as scf from "./scf.ts";
import * as test from "./test.ts";
import * as ub from "./ub.ts";

export const registry = new Registry([
  builtin,
  acc,
  affine,
  arith,
  cf,
  cir,
  complex,
  cuf,
  fir,
  func,
  gpu,
  hlfir,
  llvm,
  math,
  memref,
  scf,
  test,
  ub,
]);
