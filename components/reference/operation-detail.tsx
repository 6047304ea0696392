import type { ReactNode } from "react";
import { fieldsOf } from "../../client/reference/fields.ts";
import { bodySchema, parameterFields, type RestOperation } from "../../client/reference/operations.ts";
import { Code, CurlBlock } from "../ui/code-block.tsx";
import { exampleCall } from "./example-call.ts";
import { FieldList } from "./field-list.tsx";
import { RouteLine } from "./route-line.tsx";

export function OperationDetail({ operation }: { operation: RestOperation }): ReactNode {
  const { operationId, description, responses, security, "x-permission": permission } = operation;
  const [status, answer] = Object.entries(responses).find(([code]) => code !== "default") ?? [];
  return (
    <div className="flex flex-col gap-5">
      <div className="space-y-2">
        <RouteLine operation={operation} />
        {description && <p>{description}</p>}
        <p className="text-muted">
          {permission === "none" ? (
            "Needs any token."
          ) : permission ? (
            <>
              Needs the <Code>{permission}</Code> permission.
            </>
          ) : security?.length ? (
            "Needs the token of a customer's link to the portal, and takes no API token."
          ) : (
            "Needs no token."
          )}{" "}
          In a generated client it is <Code>{operationId}</Code>.
        </p>
      </div>
      {permission && <CurlBlock call={exampleCall(operation)} />}
      <FieldList title="Path" fields={parameterFields(operation, "path")} />
      <FieldList title="Query" fields={parameterFields(operation, "query")} />
      <FieldList title="Headers" fields={parameterFields(operation, "header")} />
      <FieldList title="Body" fields={fieldsOf(bodySchema(operation))} />
      <FieldList answer title={`Answer (${status})`} fields={fieldsOf(answer?.content["application/json"]?.schema)} />
    </div>
  );
}
