// The provider of the browser tests, for the redirect URI in its argument. It ends with the process that forked it.
import { CLIENT, startIdentityProvider } from "./identity-provider.ts";

const { issuer, claims } = await startIdentityProvider(process.argv.slice(2));
claims.set("unverified", { email: "eve@example.com", email_verified: false });
process.on("disconnect", () => process.exit());
process.send?.({ issuer, ...CLIENT });
