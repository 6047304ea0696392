import type { FastifyRequest } from "fastify";
import { type Field, splitUrl } from "../protocols/form-fields.ts";
import { TARGET_HEADER } from "../protocols/json-protocol.ts";
import { SqsError } from "../sqs-error.ts";

export const ALGORITHM = "AWS4-HMAC-SHA256";
const MAX_EXPIRES_SECONDS = 7 * 86_400;
const CREDENTIAL = /^([^/]+)\/(\d{8})\/([\w-]{0,64})\/([\w-]{1,64})\/aws4_request$/;
const TIME = /^(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)Z$/;

/** What a request says of its Signature Version 4. */
export interface Signature {
  accessKeyId: string;
  day: string;
  region: string;
  service: string;
  /** In milliseconds, and as it is signed. */
  at: number;
  time: string;
  /** Of a presigned URL. */
  expiresSeconds: number | undefined;
  headers: string[];
  hex: string;
  path: string;
  query: Field[];
}

type Parts = (name: string) => string | undefined;

/** Such as 20270104T120000Z. */
export function timeAsSigned(at: number): string {
  return new Date(at).toISOString().replace(/[-:]|\.\d+/g, "");
}

function incomplete(message: string): SqsError {
  return new SqsError("IncompleteSignature", message, "unauthenticated");
}

function partsOfHeader({ headers }: FastifyRequest): Parts {
  const [Algorithm, ...pairs] = `${headers.authorization}`.split(/[ ,]+/, 5);
  const parts: Record<string, string | undefined> = {
    Algorithm,
    Date: headers["x-amz-date"]?.toString() ?? headers.date,
  };
  return (name) => parts[name] ?? pairs.find((pair) => pair.startsWith(`${name}=`))?.slice(name.length + 1);
}

function timeOf(text: string): Pick<Signature, "at" | "time"> {
  const basic = TIME.test(text);
  // A Date header can stand in for X-Amz-Date.
  const at = Date.parse(basic ? text.replace(TIME, "$1-$2-$3T$4:$5:$6Z") : text);
  if (Number.isNaN(at)) throw incomplete("Date must be in ISO-8601 'basic format', such as 20270104T120000Z.");
  return { at, time: basic ? text : timeAsSigned(at) };
}

function expiryOf(text: string | undefined): number | undefined {
  if (text === undefined) return undefined;
  if (/^\d+$/.test(text) && Number(text) <= MAX_EXPIRES_SECONDS) return Number(text);
  throw incomplete(`X-Amz-Expires must be a number of seconds, at most ${MAX_EXPIRES_SECONDS}.`);
}

/** From the Authorization header, or else from the query. It needs none of the body. */
export function readSignature(request: FastifyRequest): Signature {
  const [path, query] = splitUrl(request.originalUrl);
  const inHeader = request.headers.authorization !== undefined;
  const part: Parts = inHeader ? partsOfHeader(request) : (name) => query.find(([it]) => it === `X-Amz-${name}`)?.[1];
  const advice = `Sign with an access key and Signature Version 4 (${ALGORITHM}).`;
  if (!inHeader && !query.some(([name]) => name.startsWith("X-Amz-")))
    throw new SqsError(
      "MissingAuthenticationToken",
      `Request is missing Authentication Token. ${advice}`,
      "unauthenticated",
    );
  if (part("Algorithm") !== ALGORITHM) throw incomplete(`Unsupported AWS 'algorithm'. ${advice}`);
  const required = (name: string): string => {
    const value = part(name);
    if (value) return value;
    throw incomplete(
      inHeader ? `Authorization header requires '${name}' parameter.` : `The query requires 'X-Amz-${name}'.`,
    );
  };
  const [, accessKeyId, day = "", region = "", service = ""] = CREDENTIAL.exec(required("Credential")) ?? [];
  if (!accessKeyId) throw incomplete("Credential must have the form KEY/YYYYMMDD/REGION/sqs/aws4_request.");
  const headers = required("SignedHeaders").split(";");
  // A long header that is named thousands of times would make us hash hundreds of megabytes.
  if (new Set(headers).size < headers.length) throw incomplete("SignedHeaders names a header twice.");
  if (!headers.includes("host")) throw incomplete("'Host' must be a 'SignedHeader' in the AWS Authorization.");
  // Otherwise whoever saw a ReceiveMessage could send it again as a DeleteQueue.
  if (TARGET_HEADER in request.headers && !headers.includes(TARGET_HEADER))
    throw incomplete("'X-Amz-Target' must be a 'SignedHeader' in the AWS Authorization.");
  const { at, time } = timeOf(required("Date"));
  const expiresSeconds = inHeader ? undefined : expiryOf(part("Expires"));
  return {
    accessKeyId,
    day,
    region,
    service,
    at,
    time,
    expiresSeconds,
    headers,
    hex: required("Signature"),
    path,
    query,
  };
}
