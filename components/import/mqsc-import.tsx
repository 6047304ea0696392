"use client";

import { type ReactNode, useState } from "react";
import { type Inputs, type Outputs, useTRPC } from "../api/trpc.ts";
import { useAction } from "../api/use-action.ts";
import { useUrlState } from "../api/use-url-state.ts";
import { ManagerPicker } from "../queues/name-pickers.tsx";
import { defaultManager } from "../shell/paths.ts";
import { Button } from "../ui/button.tsx";
import { Card } from "../ui/card.tsx";
import { ConfirmDialog } from "../ui/confirm-dialog.tsx";
import { Field } from "../ui/field.tsx";
import { Form } from "../ui/form.tsx";
import { pluralise } from "../ui/format.ts";
import { useUnsavedInput } from "../ui/unsaved-input.ts";
import { useForm } from "../ui/use-form.ts";
import { MqscReport } from "./mqsc-report.tsx";
import { ScriptField } from "./script-field.tsx";
import { ONLY_THIS_PLAN, useOutdatedPlan } from "./use-outdated-plan.tsx";

const EXAMPLE = `DEFINE QLOCAL(ORDERS) +
       BOTHRESH(3) BOQNAME(ORDERS.BAD) REPLACE
DEFINE QLOCAL(ORDERS.BAD) REPLACE
DISPLAY QLOCAL(ORDERS*) CURDEPTH`;

interface Run {
  input: Inputs["mqsc"]["run"];
  report: Outputs["mqsc"]["run"];
}

export function MqscImport(): ReactNode {
  const [script, setScript] = useState("");
  const [applied, setApplied] = useState("");
  useUnsavedInput(script !== "" && script !== applied);
  const trpc = useTRPC();
  const [{ manager }, setUrl] = useUrlState({ manager: defaultManager });

  const [last, setLast] = useState<Run>();
  const [confirming, setConfirming] = useState(false);
  const run = useAction(trpc.mqsc.run.mutationOptions(), {
    onSuccess: (report, input) => {
      setLast({ input, report });
      if (!report.dryRun) setApplied(input.script);
    },
  });
  const dryRun = (): Promise<unknown> => run.submit({ manager, script, dryRun: true });
  const { notice, dismiss, runOrPlanAgain } = useOutdatedPlan(dryRun);
  const form = useForm({}, () => dryRun().then(dismiss));
  const report = last?.input.script === script && last.input.manager === manager ? last.report : undefined;
  const deletions = report?.results.filter(
    ({ command, outcome }) => outcome !== "failed" && /^(DELETE|CLEAR) /.test(command),
  );
  return (
    <>
      <Card>
        <Form form={form} submitLabel="Dry run">
          <div className="max-w-sm">
            <Field label="Manager" name="manager" hint="Type a new name to create a manager.">
              <ManagerPicker allowCustom value={manager} onChange={(name) => setUrl({ manager: name })} />
            </Field>
          </div>
          <ScriptField label="Script" placeholder={EXAMPLE} value={script} onChange={setScript} />
        </Form>
      </Card>
      {report && notice}
      {report && (
        <MqscReport
          report={report}
          action={
            report.dryRun &&
            report.succeeded > 0 && (
              <Button variant="primary" className="max-w-full" onClick={() => setConfirming(true)}>
                <span className="truncate">Run on {manager}</span>
              </Button>
            )
          }
        />
      )}
      <ConfirmDialog
        open={confirming}
        onOpenChange={setConfirming}
        title={`Run the script on ${manager}?`}
        description={
          deletions?.length
            ? `It has ${pluralise(deletions.length, "DELETE or CLEAR command")}, and discards ${pluralise(report?.discarded ?? 0, "message")}. ${ONLY_THIS_PLAN}`
            : `A command that fails does not stop or undo the others. ${ONLY_THIS_PLAN}`
        }
        verb="Run"
        touches={{ count: report?.succeeded ?? 0, noun: "command" }}
        destructive={Boolean(deletions?.length)}
        onConfirm={() => runOrPlanAgain(() => run.submit({ manager, script, preview: report?.preview }))}
      />
    </>
  );
}
