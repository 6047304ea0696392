"use client";

import { type ReactNode, useState } from "react";
import { useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { DoneButton } from "../ui/done-button.tsx";
import { SecretOnce } from "../ui/secret-once.tsx";
import { TokenForm } from "./token-form.tsx";

export function NewToken({ onClose }: { onClose: () => void }): ReactNode {
  const [token, setToken] = useState<string>();
  const create = useAction(useTRPC().accounts.tokens.create.mutationOptions(), {
    onSuccess: (made) => setToken(made.token),
  });
  if (!token) return <TokenForm noun="token" onSubmit={create.submit} onCancel={onClose} />;
  return (
    <div className="flex flex-col gap-4">
      <SecretOnce label="API token" secret={token} />
      <DoneButton onClick={onClose} />
    </div>
  );
}
