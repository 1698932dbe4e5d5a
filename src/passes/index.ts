/** Every pass that has a flag. */
import { bindRoutine } from "./acc/bind-routine.ts";
import { declareCtorDtorConversion } from "./acc/declare-ctor-dtor.ts";
import { implicitData } from "./acc/implicit-data.ts";
import { implicitDeclare } from "./acc/implicit-declare.ts";
import { implicitRoutine } from "./acc/implicit-routine.ts";
import { legalizeDataValues } from "./acc/legalize-data-values.ts";
import { legalizeSerial } from "./acc/legalize-serial.ts";
import { loopTiling } from "./acc/loop-tiling.ts";
import { specializeForDevice } from "./acc/specialize-for-device.ts";
import { convertToScf } from "./acc/to-scf.ts";
import { canonicalize } from "./canonicalize/index.ts";
import { cirToLlvm } from "./cir-to-llvm/index.ts";
import type { Pass } from "./pass.ts";

export const passes: readonly Pass[] = [cirToLlvm, 
  bindRoutine,
  canonicalize,
  convertToScf,
  declareCtorDtorConversion,
  implicitData,
  implicitDeclare,
  implicitRoutine,
  legalizeDataValues,
  legalizeSerial,
  loopTiling,
  specializeForDevice,
];
