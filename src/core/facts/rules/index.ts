import { ARITHMETIC_RULES } from "./arithmetic.ts";
import { CONFLICT_RULES } from "./conflicts.ts";
import { DATE_RULES } from "./dates.ts";
import { IDENTIFIER_RULES } from "./identifiers.ts";
import { NON_CLAIM_RULES } from "./non-claims.ts";
import { QUANTITY_RULES } from "./quantities.ts";
import { TIME_RULES } from "./times.ts";

/** The first rule that applies to any interpretation of a claim decides it. If none does, it is unsupported. */
export const RULES = [
  ...NON_CLAIM_RULES,
  ...CONFLICT_RULES,
  ...QUANTITY_RULES,
  ...IDENTIFIER_RULES,
  ...DATE_RULES,
  ...TIME_RULES,
  ...ARITHMETIC_RULES,
];
