// This file's declarations take the place of those of client/server-types.ts. The compiler keeps a written type as it
// is, with its imports, but has to write out the type that it infers for a constant.
import type * as Server from "../../client/server-types.ts";

/** The same type, built anew at every depth, so that no part of it has a name that the compiler could refer to. */
type Unnamed<Type> = Type extends Date
  ? Type
  : Type extends object
    ? { [Key in keyof Type]: Unnamed<Type[Key]> }
    : Type;

declare function writeOut<Type>(): Unnamed<Type>;

const inputs = writeOut<Server.Inputs>();
const outputs = writeOut<Server.Outputs>();
const kinds = writeOut<Server.Kinds>();
const problem = writeOut<Server.Problem>();

/** What each procedure of `api` takes, such as `Inputs["queues"]["put"]`. */
export type Inputs = typeof inputs;
/** What each procedure of `api` gives. */
export type Outputs = typeof outputs;
export type Kinds = typeof kinds;
export type Problem = typeof problem;
