import { permitted, router } from "../api/procedures.ts";
import { Report } from "../mqsc/report.ts";
import { runScript, ScriptInput } from "../mqsc/run-script.ts";

export const mqscRouter = router({
  run: permitted("manage", "POST /v1/mqsc", "Run an MQSC script, sent as text", { textField: "script" })
    .input(ScriptInput)
    .output(Report)
    .mutation(({ ctx, input }) => runScript(ctx, input)),
});
