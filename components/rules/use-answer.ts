import { type UseMutationOptions, useMutation } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { problemOf } from "../api/problem.ts";

const typingPauseMs = 300;

interface Answer<Output> {
  output?: Output;
  failure?: string;
  /** Whether it answers the present input. An earlier answer stays until the next arrives. */
  current: boolean;
  askAgain: () => void;
}

/** Calls a mutation that has no side effect whenever its input has stopped changing, unless the input is null. */
export function useAnswer<Output, Failure, Input, Context>(
  options: UseMutationOptions<Output, Failure, Input, Context>,
  input: NoInfer<Input> | null,
): Answer<Output> {
  const { mutate } = useMutation(options);
  const [round, setRound] = useState(0);
  const [answer, setAnswer] = useState<{ asked?: string; output?: Output; failure?: string }>({});
  const asked = JSON.stringify([input, round]);
  useEffect(() => {
    const [question] = JSON.parse(asked) as [Input | null];
    if (question === null) return;
    const timer = setTimeout(
      () =>
        mutate(question, {
          onSuccess: (output) => setAnswer({ asked, output }),
          onError: (error) => setAnswer({ asked, failure: problemOf(error).detail }),
        }),
      typingPauseMs,
    );
    return () => clearTimeout(timer);
  }, [mutate, asked]);
  return {
    ...(input !== null && answer),
    current: input === null || answer.asked === asked,
    askAgain: () => setRound(round + 1),
  };
}
