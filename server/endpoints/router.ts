import { z } from "zod";
import { permitted, router } from "../api/procedures.ts";
import { save } from "../api/save.ts";
import { openSecrets } from "../webhooks/endpoint-secrets.ts";
import { defineEndpoint, EndpointInput } from "./define-endpoint.ts";

export const endpointsRouter = router({
  put: permitted("manage", "PUT /v1/endpoints/:name", "Create or replace an endpoint")
    .input(EndpointInput)
    .output(z.object({ name: z.string(), secret: z.string() }))
    .mutation(async ({ ctx, input }) => {
      const endpoint = await save(ctx, "endpoint", input, (draft) => defineEndpoint(draft, input));
      return { name: endpoint.name, secret: openSecrets(ctx.services.vault, endpoint).secret };
    }),
});
