import { permitted, router } from "../api/procedures.ts";
import { mayBeWritten, outputFrom } from "../api/written-output.ts";
import { Report } from "../mqsc/report.ts";
import { runScript, ScriptInput } from "../mqsc/run-script.ts";

export const mqscRouter = router({
  run: permitted("manage", "POST /v1/mqsc", "Run an MQSC script, sent as text", { textField: "script" })
    .input(ScriptInput)
    .output(mayBeWritten(Report))
    .mutation(async ({ ctx, input }) => outputFrom<Report>(ctx, await runScript(ctx, input))),
});
