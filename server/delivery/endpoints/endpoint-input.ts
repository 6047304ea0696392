import { z } from "zod";
import { Name, text } from "../../catalog/names.ts";
import {
  ClientCertificate,
  EndpointAuth,
  EndpointSettings,
  HeaderValue,
  Pem,
} from "../../catalog/settings/endpoint.ts";
import { SigningSecret } from "./signing-secret.ts";

const [none, basic, bearer, header, oauth2] = EndpointAuth.options;

/** The credential may be left out to keep the one that the endpoint has, while it goes to the same place. */
const AuthInput = z.discriminatedUnion("type", [
  none,
  basic.extend({ password: text(1024).optional() }),
  bearer.extend({ token: HeaderValue.min(1).optional() }),
  header.extend({ value: HeaderValue.min(1).optional() }),
  oauth2.extend({ clientSecret: text(4096).trim().min(1).optional() }),
]);

export const EndpointInput = EndpointSettings.extend({
  name: Name,
  auth: AuthInput.default({ type: "none" }),
  clientCertificate: ClientCertificate.extend({
    key: Pem.optional().describe("Its private key, with no passphrase. Leave it out to keep the stored one."),
  }).nullish(),
  /** Generated if a new endpoint has none. A different one replaces the old at once; rotate for an overlap. */
  secret: SigningSecret.optional(),
});
export type EndpointInput = z.infer<typeof EndpointInput>;
