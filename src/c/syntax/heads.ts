/** Reads the tokens of a C++ declaration that lie outside all its brackets, to learn what it declares and what its brace opens. */
import { Odds } from "./angles.ts";

/** The tokens of a declaration. Each pair of brackets is reduced to its opening bracket. */
export type Head = readonly string[];

const ANNOTATIONS = new Set([
  "__attribute__",
  "__attribute",
  "alignas",
  "decltype",
  "__decltype",
  "explicit",
  "__typeof__",
]);
const CLASS_KEYS = new Set(["class", "struct", "union"]);
const BEFORE_BODY = new Set(["(", "[", "{", "const", "volatile", "noexcept", "override", "final", "&", "&&", "..."]);
const NAME = /^[A-Za-z_$]/;

/** Returns the position of the parameter list, or -1. A constraint before the declaration may have parentheses too. */
function parametersIn(head: Head): number {
  return head.findIndex((token, at) => {
    const before = head[at - 1] ?? "";
    const isConstraint = before === "requires" || (head.includes("requires") && (before === "&&" || before === "||"));
    return token === "(" && !ANNOTATIONS.has(before) && !(isConstraint && head[at - 2] !== "operator");
  });
}

const initializerIn = (head: Head): number =>
  head.findIndex((token, at) => token === "=" && head[at - 1] !== "operator");

/**
 * Decides what a brace after these tokens opens. `list` means an initializer, an enumeration's constants, or
 * requirements.
 */
export function braceAfter(head: Head): "namespace" | "class" | "function" | "block" | "list" {
  const last = head.at(-1);
  if (head.includes("namespace") || (head.at(-2) === "extern" && last?.[0] === '"')) return "namespace";
  if (last === undefined || ["else", "do", "try", ":"].includes(last) || head[0] === "catch") return "block";
  const isRequirements = last === "requires" || (last === "(" && head.at(-2) === "requires" && head.at(-3) !== "(");
  if (isRequirements || initializerIn(head) >= 0 || head.includes("enum")) return "list";
  const parameters = parametersIn(head);
  if (parameters < 0) return head.some((token) => CLASS_KEYS.has(token)) ? "class" : "list";
  if (head.includes("try")) return BEFORE_BODY.has(last) ? "block" : "list";
  const initializesMembers = head.includes(":", parameters);
  const endsInName = !initializesMembers && (head.includes("->", parameters) || head.includes("requires", parameters));
  return endsInName || BEFORE_BODY.has(last) ? "function" : "list";
}

/**
 * Returns the name that a template declaration introduces, and how likely a `<` after that name is to open
 * arguments.
 */
export function templateIn(head: Head): readonly [name: string, odds: number] | undefined {
  const [parameters, initializer] = [parametersIn(head), initializerIn(head)];
  const isFunction = parameters >= 0 && (initializer < 0 || parameters < initializer);
  const key = isFunction ? -1 : head.findIndex((token) => CLASS_KEYS.has(token));
  const isName = (token: string): boolean => NAME.test(token) && !ANNOTATIONS.has(token);
  const end = isFunction ? parameters : initializer;
  const name = key >= 0 ? head.slice(key + 1).find(isName) : head.slice(0, end < 0 ? undefined : end).findLast(isName);
  return name === undefined ? undefined : [name, isFunction ? Odds.function : Odds.type];
}
