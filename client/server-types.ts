// The only file of the SDK that takes types from the server. In the package each of them is written out in full.
import type { AnyTRPCProcedure, inferRouterInputs, inferRouterOutputs } from "@trpc/server";
import type { AppRouter } from "../server/interfaces/routers/app-router.ts";

export type { Problem } from "../server/interfaces/api/problem.ts";

/** What each procedure of `api` takes, such as `Inputs["queues"]["put"]`. */
export type Inputs = inferRouterInputs<AppRouter>;
/** What each procedure of `api` gives. */
export type Outputs = inferRouterOutputs<AppRouter>;
/** Whether each procedure is a query or a mutation. */
export type Kinds = KindsOf<AppRouter["_def"]["record"]>;

type KindsOf<Part> = Part extends AnyTRPCProcedure
  ? Part["_def"]["type"]
  : { [Name in keyof Part]: KindsOf<Part[Name]> };
