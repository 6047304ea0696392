import { type UseMutationOptions, useMutation } from "@tanstack/react-query";
import { useEffect } from "react";
import { problemOf } from "./problem.ts";

interface Preview<Output> {
  shown: Output | undefined;
  failure: string | undefined;
  askAgain: () => void;
  /** Runs `act` with the dry run's answer, or rejects if there is none yet. An outdated answer is asked for again. */
  confirm: (act: (shown: Output) => Promise<unknown>) => Promise<unknown>;
}

/** Whether the server did nothing, because things are no longer as a dry run showed them. */
export function isOutdated(error: unknown): boolean {
  const { code, field } = problemOf(error);
  return code === "in_use" || (code === "conflict" && field === "preview");
}

/** Makes a dry run of a mutation, again whenever its input changes. While the input is null, none is made. */
export function usePreview<Output, Failure, Input, Context>(
  options: UseMutationOptions<Output, Failure, Input, Context>,
  input: NoInfer<Input> | null,
): Preview<Output> {
  const { mutate, reset, data, error } = useMutation(options);
  const asked = input && JSON.stringify({ ...input, dryRun: true });
  useEffect(() => (asked ? mutate(JSON.parse(asked) as Input) : reset()), [mutate, reset, asked]);
  const askAgain = (): void => void (asked && mutate(JSON.parse(asked) as Input));
  return {
    shown: data,
    askAgain,
    failure: error ? problemOf(error).detail : undefined,
    async confirm(act) {
      if (!data) {
        if (error) askAgain();
        throw new Error(
          error ? "Nothing was changed." : "Nothing was changed, because the messages had not been counted.",
        );
      }
      return act(data).catch((refusal: unknown) => {
        if (isOutdated(refusal)) askAgain();
        throw refusal;
      });
    },
  };
}
