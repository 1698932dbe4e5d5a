/** What writing and reading C++'s link names have in common, by the Itanium ABI. */

/** Each operator with its code. */
export const OPERATORS = `new nw; new[] na; delete dl; delete[] da; + pl; - mi; * ml; / dv; % rm; & an; | or; ^ eo; ~ co; ! nt; = aS;
  += pL; -= mI; *= mL; /= dV; %= rM; &= aN; |= oR; ^= eO; << ls; >> rs; <<= lS; >>= rS; == eq; != ne; < lt; > gt;
  <=> ss; <= le; >= ge; && aa; || oo; ++ pp; -- mm; , cm; ->* pm; -> pt; () cl; [] ix`;

/** The codes of the operators that differ when they have one operand. */
export const UNARY_OPERATORS: Readonly<Record<string, string>> = { "+": "ps", "-": "ng", "*": "de", "&": "ad" };
