import type { FastifyInstance, FastifyReply } from "fastify";
import { z } from "zod";
import { inTenant, outerPaths } from "../../../common/dashboard-paths.ts";
import { ownUrl } from "../../../common/own-url.ts";
import { Name } from "../../catalog/names.ts";
import { authOf } from "../../identity/accounts/auth-of.ts";
import { limitAttempts, networkOf } from "../../identity/accounts/limit-attempts.ts";
import { requireOwnOrigin } from "../../identity/accounts/sessions.ts";
import { CALLBACK_PATH } from "../../identity/single-sign-on/provider.ts";
import { beginSignOn, type Callback, finishSignOn } from "../../identity/single-sign-on/sign-on.ts";
import { invalidInput, Refusal } from "../../platform/errors.ts";
import { problemOf } from "../api/problem.ts";
import type { Services } from "../api/services.ts";
import { jsonObjectOf } from "../http/read-body.ts";

export type SignOnPath = "sso/begin" | "sso/failure";

export const SignOnRequest = z.object({
  /** With none, the installation's provider. */
  tenant: Name.optional(),
  next: z.string().max(4000).default(""),
  /** Refuses anybody but the person who is signed in, where it would otherwise sign in whoever comes back. */
  keepAccount: z.boolean().default(false),
});

const MAX_BODY_BYTES = 2 ** 14;
/** So that a refusal fits in a cookie, even when all of it has to be escaped. */
const MAX_FAILURE_CHARACTERS = 700;
/** Each costs a call to a provider. Successes count too, so there is room for a large office behind one address. */
const SIGN_ONS_FROM_ONE_NETWORK = 600;

function withCookies(reply: FastifyReply, cookies: string[]): FastifyReply {
  return reply.headers({ "set-cookie": cookies, "cache-control": "no-store" });
}

/** Where the browser goes next: to the page that it wanted, or to the sign-in page, which says what went wrong. */
async function comeBack(services: Services, callback: Callback): Promise<{ to: string; cookies: string[] }> {
  const { signOn } = await authOf(services);
  const taken = await signOn.takeAttempt({ headers: new Headers({ cookie: callback.cookie }) });
  const { next, tenant } = taken?.attempt ?? {};
  try {
    if (!taken) {
      const advice = `Try again at ${services.config.publicUrl}, with cookies allowed.`;
      throw new Refusal("forbidden", `This sign-in has ended, or was not begun in this browser. ${advice}`);
    }
    const cookies = await finishSignOn(services, taken, callback);
    const first = tenant === undefined ? "/" : inTenant(tenant);
    return { to: ownUrl(next || first, new URL(services.config.publicUrl).origin), cookies };
  } catch (error) {
    const { code, detail, field } = problemOf(error);
    if (code === "internal") services.log.error({ err: error }, "a single sign-on failed");
    else if (taken) services.log.info({ tenant, cause: detail }, "a single sign-on was refused");
    const body = { detail: detail.slice(0, MAX_FAILURE_CHARACTERS), needsPassword: field === "password" };
    const { headers } = await signOn.keepFailure({ body, returnHeaders: true });
    return { to: outerPaths.signIn(next, { tenant, failed: true }), cookies: headers.getSetCookie() };
  }
}

export function addSignOnRoutes(http: FastifyInstance, services: Services): void {
  http.post("/api/auth/sso/begin", { bodyLimit: MAX_BODY_BYTES }, async (request, reply) => {
    requireOwnOrigin(services, request);
    const { data, error } = SignOnRequest.safeParse(jsonObjectOf(request));
    if (error) throw invalidInput(error);
    await limitAttempts(services, [[`single sign-on from ${networkOf(request.ip)}`, SIGN_ONS_FROM_ONE_NETWORK]]);
    const { url, cookies } = await beginSignOn(services, request.headers.cookie ?? "", data);
    return withCookies(reply, cookies).send({ url });
  });

  http.post("/api/auth/sso/failure", { bodyLimit: MAX_BODY_BYTES }, async (request, reply) => {
    requireOwnOrigin(services, request);
    const headers = new Headers({ cookie: request.headers.cookie ?? "" });
    return withCookies(reply, []).send({ failure: await (await authOf(services)).signOn.readFailure({ headers }) });
  });

  for (const path of [CALLBACK_PATH, `${CALLBACK_PATH}/:tenantId`]) {
    http.get<{ Params: { tenantId?: string } }>(path, { exposeHeadRoute: false }, async (request, reply) => {
      const { to, cookies } = await comeBack(services, {
        cookie: request.headers.cookie ?? "",
        tenantId: request.params.tenantId,
        answer: new URL(request.url, services.config.publicUrl).searchParams,
      });
      return withCookies(reply, cookies).redirect(to);
    });
  }
}
