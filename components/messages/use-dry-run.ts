import { type UseMutationOptions, useMutation } from "@tanstack/react-query";
import { useEffect } from "react";
import { problemOf } from "../api/problem.ts";

interface DryRun<Output> {
  counted: Output | undefined;
  failure: string | undefined;
  /** Rejects instead of acting until there is a count, so that nothing is confirmed unseen. */
  ifCounted: (act: () => Promise<unknown>) => Promise<unknown>;
}

/** Asks what a mutation would touch, again whenever its input changes. */
export function useDryRun<Output, Failure, Input, Context>(
  options: UseMutationOptions<Output, Failure, Input, Context>,
  input: NoInfer<Input>,
): DryRun<Output> {
  const { mutate, data, error } = useMutation(options);
  const asked = JSON.stringify({ ...input, dryRun: true });
  useEffect(() => mutate(JSON.parse(asked) as Input), [mutate, asked]);
  return {
    counted: data,
    failure: error ? problemOf(error).detail : undefined,
    ifCounted: (act) =>
      data ? act() : Promise.reject(new Error("Nothing was started, because the messages had not been counted.")),
  };
}
