import { REPLACEMENT } from "./body.ts";
import type { Program } from "./evaluation.ts";
import { Failure, failed } from "./values.ts";
import { writeJson } from "./write-value.ts";

/**
 * Fails where a value comes from bytes that were not valid in the body's encoding, since it would compare unequal to
 * what its sender wrote, with no sign of why. The rest of such a body can still be read.
 */
export function refuseInvalidText(program: Program, expression: string): Program {
  // Such a field may seem absent only because its name was among those bytes.
  const nameAtRisk = /[^\0-\x7f]/.test(expression);
  return (evaluation) => {
    const value = program(evaluation);
    const { invalidIn } = evaluation.subject;
    if (invalidIn === undefined) return value;
    if (value instanceof Failure) {
      if (!nameAtRisk || value.message !== expression) return value;
    } else {
      const written = writeJson(value, Number.POSITIVE_INFINITY);
      evaluation.spend(written.length);
      if (!written.includes(REPLACEMENT)) return value;
    }
    return failed(
      `${expression} cannot be read, because the body is not valid ${invalidIn}. Name its charset in the content type, as in "; charset=windows-1252"`,
    );
  };
}
