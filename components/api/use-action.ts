import { type UseMutationOptions, useMutation, useQueryClient } from "@tanstack/react-query";
import { toast } from "sonner";
import { problemOf } from "./problem.ts";

interface Action<Input, Output> {
  /** For buttons, switches and menus: a failure becomes a toast. */
  run: (input: Input) => void;
  /** For forms and confirmations, which show a failure themselves: it rejects. */
  submit: (input: Input) => Promise<Output>;
  pending: boolean;
}

interface Afterwards<Input, Output> {
  success?: string | ((output: Output, input: Input) => string);
  onSuccess?: (output: Output, input: Input) => void;
}

/** A mutation that refreshes everything on screen, since one change shows in many places. */
export function useAction<Output, Failure, Input, Context>(
  options: UseMutationOptions<Output, Failure, Input, Context>,
  { success, onSuccess }: Afterwards<Input, Output> = {},
): Action<Input, Output> {
  const queryClient = useQueryClient();
  const mutation = useMutation({
    ...options,
    onSuccess: (output, input) => {
      if (success) toast.success(typeof success === "string" ? success : success(output, input));
      onSuccess?.(output, input);
      void queryClient.invalidateQueries();
    },
  });
  return {
    run: (input) => void mutation.mutateAsync(input).catch((error: unknown) => toast.error(problemOf(error).detail)),
    submit: mutation.mutateAsync,
    pending: mutation.isPending,
  };
}
