// The lint rule that keeps passes asking what an op means, never what it or its callee is called. See DESIGN.md.
import typescript from "typescript";

/** The classes whose `name` is that of an op. */
const NAMED = new Set(["Operation", "OpDefinition"]);
/** The functions that give the link name of what an op refers to. */
const SYMBOL_READERS = new Set(["calledSymbol", "referencedSymbol", "addressedSymbol"]);
const STRING_TESTS = new Set(["startsWith", "endsWith", "includes", "match", "slice", "split"]);

const isText = (node) =>
  node.type === "TemplateLiteral" || (node.type === "Literal" && (node.regex || typeof node.value === "string"));

export const noOpNames = {
  meta: { type: "problem" },
  create(context) {
    const services = context.sourceCode.parserServices;
    const checker = services.program.getTypeChecker();
    const typeOf = (node) => checker.getNonNullableType(services.getTypeAtLocation(node));
    const isNamed = (type) => (type.isUnionOrIntersection() ? type.types.some(isNamed) : NAMED.has(type.symbol?.name));
    const refuse = (node, what) =>
      context.report({ node, message: `Ask what ${what} means, not its name; see DESIGN.md.` });

    /** A name may go into a message, and may be copied into a field. */
    function isOnlyShown(node) {
      const parent = node.parent.type === "ChainExpression" ? node.parent.parent : node.parent;
      return parent.type === "TemplateLiteral" || (parent.type === "Property" && parent.value === node);
    }

    /** Whether an expression, or the variable that it is stored in, is compared with text or searched. */
    function isTested(node) {
      const { parent } = node;
      if (["ChainExpression", "LogicalExpression", "TSNonNullExpression"].includes(parent.type))
        return isTested(parent);
      if (parent.type === "BinaryExpression") return [parent.left, parent.right].some(isText);
      if (parent.type === "MemberExpression") return parent.object === node && STRING_TESTS.has(parent.property.name);
      if (parent.type === "CallExpression") return ["test", "exec"].includes(parent.callee.property?.name);
      if (parent.type !== "VariableDeclarator" || parent.init !== node) return false;
      const reads = context.sourceCode.getDeclaredVariables(parent).flatMap(({ references }) => references);
      return reads.some(({ identifier, init }) => !init && isTested(identifier));
    }

    return {
      "MemberExpression[property.name='name']"(node) {
        if (!isOnlyShown(node) && isNamed(typeOf(node.object))) refuse(node, "an op");
      },
      "ObjectPattern > Property[key.name='name']"(node) {
        const pattern = services.esTreeNodeToTSNodeMap.get(node.parent);
        if (typescript.isObjectBindingPattern(pattern) && isNamed(typeOf(node.parent))) refuse(node, "an op");
      },
      CallExpression(node) {
        if (SYMBOL_READERS.has(node.callee.name) && isTested(node)) refuse(node, "a callee");
      },
    };
  },
};
