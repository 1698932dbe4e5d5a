/**
 * A procedure that device code reaches gets an implicit `routine` (OpenACC 2.15.1). The checker applies this rule to a
 * file's outline, and `acc-implicit-routine` to a module's ops.
 */

/** A call of a procedure, or the taking of its address. */
export interface ProcedureUse<Procedure, Place> {
  readonly procedure: Procedure;
  readonly place: Place;
}

export interface CallStructure<Procedure, Place> {
  /** The procedures, in the order of the file. */
  readonly procedures: readonly Procedure[];
  /** The uses that are on a device whatever the routines are: those in compute constructs. */
  readonly offloadedUses: Iterable<ProcedureUse<Procedure, Place>>;
  usesIn(procedure: Procedure): Iterable<ProcedureUse<Procedure, Place>>;
  /** Whether a procedure has no `routine` yet, and could be given one. */
  lacksRoutine(procedure: Procedure): boolean;
  /** Whether it is a routine whose own body a device runs, and not one that `bind` names. */
  runsOwnBody(procedure: Procedure): boolean;
  makeRoutine(use: ProcedureUse<Procedure, Place>): void;
}

/** Makes each routine at the first use that is found, and gives the procedures whose bodies run on a device. */
export function makeImplicitRoutines<Procedure, Place>(code: CallStructure<Procedure, Place>): Set<Procedure> {
  for (const use of code.offloadedUses) if (code.lacksRoutine(use.procedure)) code.makeRoutine(use);
  // Going on in the order of the file numbers the routines as LLVM's pass does.
  const reached = new Set(code.procedures.filter((procedure) => code.runsOwnBody(procedure)));
  for (const procedure of reached) {
    for (const use of code.usesIn(procedure)) {
      if (!code.lacksRoutine(use.procedure)) continue;
      code.makeRoutine(use);
      reached.add(use.procedure);
    }
  }
  return reached;
}
