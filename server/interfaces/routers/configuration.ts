import { z } from "zod";
import { permitted, router } from "../api/procedures.ts";
import { mayBeWritten, outputFrom } from "../api/written-output.ts";
import { ApplyInput, applyConfiguration, DiffInput, diffConfiguration } from "../configuration/apply-configuration.ts";
import { exportConfiguration } from "../configuration/export-configuration.ts";
import { fileSchema } from "../configuration/file-schema.ts";
import { Plan } from "../configuration/rehearse-file.ts";

const asText = { textField: "file" };

export const configurationRouter = router({
  export: permitted(
    "peek",
    "GET /v1/configuration",
    "Export all settings as YAML, without signing secrets or credentials",
  )
    .input(z.strictObject({}))
    .output(mayBeWritten(z.object({ file: z.string() })))
    .query(async ({ ctx }) => outputFrom<{ file: string }>(ctx, await exportConfiguration(ctx))),

  schema: permitted("peek", "GET /v1/configuration/schema", "Show the JSON Schema of a configuration file")
    .input(z.strictObject({}))
    .output(z.record(z.string(), z.unknown()))
    .query(fileSchema),

  diff: permitted("manage", "POST /v1/configuration/diff", "Show what applying a YAML file would change", asText)
    .input(DiffInput)
    .output(mayBeWritten(Plan))
    .mutation(async ({ ctx, input }) => outputFrom<Plan>(ctx, await diffConfiguration(ctx, input))),

  // tRPC reserves the name "apply".
  import: permitted("manage", "POST /v1/configuration/apply", "Apply a YAML file, all or nothing", asText)
    .input(ApplyInput)
    .output(mayBeWritten(Plan))
    .mutation(async ({ ctx, input }) => outputFrom<Plan>(ctx, await applyConfiguration(ctx, input))),
});
