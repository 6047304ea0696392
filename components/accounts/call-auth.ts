import { toast } from "sonner";
import type { AuthPath } from "../../server/interfaces/accounts/auth-routes.ts";
import type { SignOnPath } from "../../server/interfaces/accounts/sign-on-routes.ts";
import { type Problem, problemOf } from "../api/problem.ts";
import { paths } from "../shell/paths.ts";
import { discardUnsavedInput, mayDiscard } from "../ui/unsaved-input.ts";

/** `field` names the input to go back to. */
export class AuthRefusal extends Error {
  readonly field: string | undefined;

  constructor({ detail, field }: Problem) {
    super(detail);
    this.field = field;
  }
}

/** Rejects with the cause, in words that a form can show. */
export async function callAuth<Answer>(path: AuthPath | SignOnPath, body: object = {}): Promise<Answer> {
  const response = await fetch(`/api/auth/${path}`, {
    method: "POST",
    headers: { "content-type": "application/json" },
    body: JSON.stringify(body),
  });
  const answer = await response.json().catch(() => {
    throw new Error(
      `Signalbox did not answer (HTTP ${response.status}). Check any proxy in front of it, and try again.`,
    );
  });
  if (!response.ok) throw new AuthRefusal(answer);
  return answer;
}

/** Resolves to whether a two-factor code is still needed. */
export async function signIn({ email, password }: { email: string; password: string }): Promise<boolean> {
  const answer = await callAuth<{ twoFactorRedirect?: true }>("sign-in/email", { email, password });
  return answer.twoFactorRedirect === true;
}

export interface SignOn {
  /** With none, the installation's provider. */
  tenant?: string;
  next: string;
  /** Refuses anybody but the person who is signed in. */
  keepAccount?: boolean;
}

export async function beginSignOn(request: SignOn): Promise<void> {
  location.assign((await callAuth<{ url: string }>("sso/begin", request)).url);
}

export function signOut(): void {
  // Ask first: the browser's own prompt would come after the sign-out, when the input could no longer be saved.
  if (!mayDiscard()) return;
  callAuth("sign-out").then(
    () => {
      discardUnsavedInput();
      location.assign(paths.signIn());
    },
    (error: unknown) => toast.error(problemOf(error).detail),
  );
}
