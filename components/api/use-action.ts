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

/** Long enough to read two sentences and a suggested name. */
const WARNING_MS = 15_000;

/** A save's answer warns of each object that the settings name but that does not exist. The toast is then a warning. */
function announce(success: string | undefined, output: unknown): void {
  const { warnings = [] } = (output ?? {}) as { warnings?: { message: string }[] };
  const description = warnings.map(({ message }) => message).join(" ");
  if (description) toast.warning(`${success ?? "Saved"}, with a warning`, { description, duration: WARNING_MS });
  else if (success) toast.success(success);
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
      announce(typeof success === "function" ? success(output, input) : success, output);
      onSuccess?.(output, input);
      void queryClient.invalidateQueries();
    },
    onError: (error) => {
      // What is on screen has proved to be out of date.
      const { code } = problemOf(error);
      if (code === "precondition_failed" || code === "not_found") void queryClient.invalidateQueries();
    },
  });
  return {
    run: (input) => void mutation.mutateAsync(input).catch((error: unknown) => toast.error(problemOf(error).detail)),
    submit: mutation.mutateAsync,
    pending: mutation.isPending,
  };
}
