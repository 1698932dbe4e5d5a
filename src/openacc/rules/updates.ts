/** Finds the scalars that a loop's iterations update from their own earlier values, or set as flags. */
import type { Access, Construct, Loop, Node, Variable } from "../outline.ts";

export interface Update {
  /** The first assignment. */
  readonly access: Access;
  readonly kind: "accumulator" | "flag";
  /** Whether the variable's value also goes anywhere but into its own assignments. */
  readonly isUsed: boolean;
}

interface Treatment {
  /** The assignments that depend on its own value, and those of a constant under a condition. */
  readonly updates: Access[];
  readonly flags: Access[];
  /** Whether the loop also gives it a value in some other way. */
  isSet: boolean;
  isUsed: boolean;
}

/**
 * An outline lists accesses in the order of evaluation, so the reads before an assignment are those of its value, and
 * the reads before a branch are those of its condition.
 */
export class UpdateFinder {
  private readonly treatments = new Map<Variable, Treatment>();
  /** The variables read since the last assignment. */
  private pending = new Set<Variable>();

  /** `handles` says whether a construct within the loop answers for the updates in it. */
  constructor(
    private readonly handles: (construct: Construct) => boolean,
    private readonly ownVariables: (construct: Construct) => readonly Variable[],
  ) {}

  updatesIn(body: readonly Node[]): Update[] {
    this.visit(body, [], false);
    this.flush();
    return [...this.treatments.values()].flatMap(({ updates, flags, isSet, isUsed }): Update[] => {
      if (isSet || (updates.length > 0 && flags.length > 0)) return [];
      if (updates.length > 0) return [{ access: updates[0], kind: "accumulator", isUsed }];
      return flags.length === 1 && !isUsed ? [{ access: flags[0], kind: "flag", isUsed }] : [];
    });
  }

  /** `guards` are the variables that decide whether the nodes run. It is empty at the top of the loop. */
  private visit(nodes: readonly Node[], guards: readonly ReadonlySet<Variable>[], isHandled: boolean): void {
    let condition: ReadonlySet<Variable> | undefined;
    for (const node of nodes) {
      if (node.kind === "branch" && hasEffect(node.body)) {
        // The arms of one statement stand side by side.
        condition ??= this.pending;
        this.pending = new Set();
        this.visit(node.body, [...guards, condition], isHandled);
        continue;
      }
      condition = undefined;
      if (node.kind === "access") this.access(node, guards, isHandled);
      else if (node.kind === "branch") this.visit(node.body, guards, isHandled);
      else if (node.kind === "declaration") this.of(node.variable).isSet = true;
      else if (node.kind === "jump") this.use(guards.flatMap((guard) => [...guard]));
      else if (node.kind === "loop") this.loop(node, guards, isHandled);
      else if (node.kind === "construct")
        this.inner(this.ownVariables(node), node.body, guards, isHandled || this.handles(node));
    }
  }

  private loop({ header, counters, body }: Loop, guards: readonly ReadonlySet<Variable>[], isHandled: boolean): void {
    this.visit(header, guards, isHandled);
    this.flush();
    this.inner(counters, body, guards, isHandled);
  }

  private inner(
    own: readonly Variable[],
    body: readonly Node[],
    guards: readonly ReadonlySet<Variable>[],
    isHandled: boolean,
  ): void {
    for (const variable of own) this.of(variable).isSet = true;
    this.visit(body, guards, isHandled);
  }

  private access(node: Access, guards: readonly ReadonlySet<Variable>[], isHandled: boolean): void {
    const { variable, mode, whole } = node;
    const treatment = whole && variable.arithmetic ? this.of(variable) : undefined;
    if (mode === "read" || mode === "escape") {
      if (treatment && mode === "escape") treatment.isSet = true;
      this.pending.add(variable);
      return;
    }
    const sources = [this.pending, ...guards];
    const isConstant = this.pending.size === 0 && guards.length > 0;
    this.use(sources.flatMap((source) => [...source].filter((each) => each !== variable || !whole)));
    this.pending = new Set();
    if (!treatment || isHandled) return;
    if (mode === "update" || sources.some((source) => source.has(variable))) treatment.updates.push(node);
    else if (isConstant) treatment.flags.push(node);
    else treatment.isSet = true;
  }

  private flush(): void {
    this.use([...this.pending]);
    this.pending = new Set();
  }

  private use(variables: readonly Variable[]): void {
    for (const variable of variables) this.of(variable).isUsed = true;
  }

  private of(variable: Variable): Treatment {
    const treatment = this.treatments.get(variable) ?? { updates: [], flags: [], isSet: false, isUsed: false };
    this.treatments.set(variable, treatment);
    return treatment;
  }
}

/** A branch without one is part of an expression. */
function hasEffect(nodes: readonly Node[]): boolean {
  return nodes.some((node) => {
    if (node.kind === "access") return node.mode === "write" || node.mode === "update";
    return node.kind === "branch" ? hasEffect(node.body) : node.kind !== "call" && node.kind !== "indirect-call";
  });
}
