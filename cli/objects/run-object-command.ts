import { Command } from "commander";
import { fieldsOf } from "../../client/reference/fields.ts";
import { bodySchema, operationsOf, parameterFields, type RestOperation } from "../../client/reference/operations.ts";
import type { OpenApiDocument } from "../../server/interfaces/openapi/document.ts";
import { connect } from "../connect.ts";
import { readSettings } from "../input/read-settings.ts";
import { printJson, printText, tell } from "../output/print.ts";
import { callOperation } from "./call-operation.ts";
import { addFieldOptions, type Input, kebab } from "./field-options.ts";
import { formatAnswer } from "./format-answer.ts";
import type { Noun } from "./nouns.ts";
import { verbOf } from "./verbs.ts";

const FLAGS_HELP =
  "\nFlags override the file. --no-FLAG turns a switch off, and empties a list or a setting that may be null.";

interface Flags {
  file?: string;
  json?: boolean;
  ifMatch?: string;
  ifNoneMatch?: true;
}

function bind(command: Command, operation: RestOperation, columns?: string[]): void {
  const summary = operation.summary.charAt(0).toLowerCase() + operation.summary.slice(1);
  command.description(summary).option("--json", "print JSON");
  const names = [...operation.path.matchAll(/\{(\w+)\}/g)].map(([, name]) => name as string);
  for (const name of names) command.argument(`<${kebab(name)}>`);
  const body = fieldsOf(bodySchema(operation));
  if (body.length > 0)
    command
      .option("-f, --file <path>", "read the fields from JSON or YAML; - is standard input")
      .addHelpText("after", FLAGS_HELP);
  const withFlags = addFieldOptions(command, [...parameterFields(operation, "query"), ...body]);
  if (operation.parameters.some(({ name }) => name === "If-Match")) {
    command.option("--if-match <etag>", "do nothing if the object has changed since it had this etag");
    if (operation.method === "PUT") command.option("--if-none-match", "do nothing if the object exists");
  }
  command.action(async () => {
    const { file, json, ifMatch, ifNoneMatch } = command.opts<Flags>();
    const input: Input = withFlags(file ? await readSettings(file) : {});
    // The server takes these conditions in the body as it does in headers.
    Object.assign(input, ifMatch !== undefined && { ifMatch }, ifNoneMatch && { ifNoneMatch: "*" });
    for (const [index, name] of names.entries()) input[name] = command.args[index];
    // Settings are few enough to list whole; messages are not.
    const answer = await callOperation(connect(), operation, input, columns !== undefined && !input.limit);
    const { warnings = [], ...result } = answer as Input & { warnings?: { field: string; message: string }[] };
    await (json ? printJson(answer) : printText(formatAnswer(result, columns)));
    for (const { field, message } of warnings) tell(`Warning: ${field}: ${message}`);
    // A ping or a test that did not get through is an answer to the server, but a failure to a script.
    if (answer.reachable === false || answer.delivered === false) process.exitCode = 1;
  });
}

/** Runs `signalbox NOUN …`, whose verbs and flags are those of the server's OpenAPI document. */
export async function runObjectCommand(name: string, noun: Noun, args: string[]): Promise<void> {
  const helping =
    (args.length === 0 && !noun.single) || args[0] === "help" || args.includes("--help") || args.includes("-h");
  const document = helping
    ? (await import("./own-document.ts")).ownDocument()
    : await connect().request<OpenApiDocument>("GET", "/v1/openapi.json");
  const command = new Command(`signalbox ${name}`).description(noun.description).exitOverride();
  for (const operation of operationsOf(document, noun.group)) {
    const verb = verbOf(operation);
    if (!verb) continue;
    const own = noun.single ? command : command.command(verb).aliases(verb === "show" ? ["get"] : []);
    bind(own, operation, verb === "list" ? noun.columns : undefined);
  }
  await command.parseAsync(args, { from: "user" });
}
