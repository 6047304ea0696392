import { type UseMutationOptions, useMutation } from "@tanstack/react-query";
import { useEffect } from "react";
import { problemOf } from "../api/problem.ts";

/** Asks what a mutation would touch, again whenever its input changes. */
export function useDryRun<Output, Failure, Input, Context>(
  options: UseMutationOptions<Output, Failure, Input, Context>,
  input: NoInfer<Input>,
): { counted: Output | undefined; failure: string | undefined } {
  const { mutate, data, error } = useMutation(options);
  const asked = JSON.stringify({ ...input, dryRun: true });
  useEffect(() => mutate(JSON.parse(asked) as Input), [mutate, asked]);
  return { counted: data, failure: error ? problemOf(error).detail : undefined };
}
