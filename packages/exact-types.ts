// Compiles only if the package's types are those of the server. packages.test.ts checks it once the package is built.
import type { TRPCClient } from "@trpc/client";
import type * as Source from "../client/server-types.ts";
import type { AppRouter } from "../server/interfaces/routers/app-router.ts";
import type { Api } from "./client/dist/types/client/api.cjs";
import type * as Packed from "./client/dist/types/client/server-types.cjs";

/** The paths at which `any` stands, as it does where the compiler gives up on a recursive type. */
type AnyAt<Type, Path extends string = ""> = 0 extends 1 & Type
  ? Path
  : Type extends readonly (infer Item)[]
    ? AnyAt<Item, Path>
    : Type extends object
      ? { [Key in keyof Type & string]: AnyAt<Type[Key], `${Path}.${Key}`> }[keyof Type & string]
      : never;

/** With every field required, so that an optional one that is missing on one side is noticed too. */
type Whole<Type> = Type extends object ? { [Key in keyof Type]-?: Whole<Type[Key]> } : Type;
type Fits<_Part extends Bound, Bound> = true;
type OfSource = [Source.Inputs, Source.Outputs, Source.Kinds, Source.Problem];
type OfPackage = [Packed.Inputs, Packed.Outputs, Packed.Kinds, Packed.Problem];

export type Checks = [
  Fits<OfPackage, OfSource>,
  Fits<OfSource, OfPackage>,
  Fits<Whole<OfPackage>, Whole<OfSource>>,
  Fits<Whole<OfSource>, Whole<OfPackage>>,
  Fits<AnyAt<OfPackage>, never>,
  Fits<TRPCClient<AppRouter>, Api>,
];
