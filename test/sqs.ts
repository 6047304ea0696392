import { SQS, type SQSClientConfig } from "@aws-sdk/client-sqs";
import { AwsQueryProtocol } from "@aws-sdk/core/protocols";
import type { KeyPair } from "../server/identity/tenants/access-key.ts";
import type { Grant } from "../server/identity/tenants/grants.ts";
import type { Clock } from "../server/platform/clock.ts";
import type { TenantClient } from "./tenant-client.ts";
import { createWorld, type World } from "./world.ts";

export type SqsProtocol = "json" | "query";

export const PROTOCOLS: SqsProtocol[] = ["json", "query"];

export interface HttpRequest {
  method: "GET" | "POST";
  url: string;
  headers: Record<string, string>;
  body?: string | Buffer;
}

export interface Signing {
  at?: number;
  service?: string;
  /** Signs in the URL, for this many seconds. */
  presign?: number;
  unsigned?: string[];
}

export interface SqsAnswer {
  status: number;
  headers: Headers;
  text: string;
  /** Of an error, as the Query protocol has it. */
  code: string | undefined;
}

/** One access key's view of the SQS endpoint. AWS's own code signs its requests, at the time of the server's clock. */
export class SqsUser {
  readonly key: KeyPair;
  readonly url: string;
  /** AWS's client. It makes one attempt. */
  readonly sqs: SQS;
  readonly #clock: Clock;
  readonly #config: SQSClientConfig;
  readonly #plain: SQS;

  constructor(url: string, clock: Clock, key: KeyPair, region = "us-east-1") {
    this.key = key;
    this.url = url;
    this.#clock = clock;
    this.#config = { endpoint: url, region, credentials: { ...key }, maxAttempts: 1, defaultsMode: "standard" };
    this.#plain = new SQS(this.#config);
    this.sqs = this.client();
  }

  client(config: SQSClientConfig = {}): SQS {
    const signer: SQSClientConfig["signer"] = {
      sign: async (request) =>
        (await this.#plain.config.signer()).sign(request, { signingDate: new Date(this.#clock.now()) }),
    };
    return new SQS({ ...this.#config, signer, ...config });
  }

  /** AWS's client speaks JSON to SQS, but its library and its model of SQS can do both. */
  speaking(protocol: SqsProtocol): SQS {
    return protocol === "json" ? this.sqs : this.client({ protocol: AwsQueryProtocol });
  }

  async sign(request: HttpRequest, { at, service, presign, unsigned }: Signing = {}): Promise<HttpRequest> {
    const url = new URL(request.url);
    const { protocol, hostname, host, pathname: path, searchParams } = url;
    const toSign = {
      ...request,
      protocol,
      hostname,
      path,
      query: Object.fromEntries(searchParams),
      headers: { host, ...request.headers },
    };
    const options = {
      signingDate: new Date(at ?? this.#clock.now()),
      signingService: service,
      unsignableHeaders: new Set(unsigned),
      expiresIn: presign,
    };
    const signer = await this.#plain.config.signer();
    // The client's type for its signer leaves out `presign`.
    const { presign: signUrl } = signer as unknown as { presign: typeof signer.sign };
    const signed = await (presign === undefined ? signer.sign : signUrl).call(signer, toSign, options);
    url.search = new URLSearchParams(signed.query as Record<string, string>).toString();
    return { ...request, url: url.href, headers: signed.headers };
  }

  /** Under the Query protocol, `input` has the form's own fields, such as `Attribute.1.Name`. Text is sent as it is. */
  request(protocol: SqsProtocol, action: string, input: object | string = {}, url = this.url): HttpRequest {
    if (protocol === "json") {
      const headers = { "content-type": "application/x-amz-json-1.0", "x-amz-target": `AmazonSQS.${action}` };
      return { method: "POST", url, headers, body: typeof input === "string" ? input : JSON.stringify(input) };
    }
    const fields = typeof input === "string" ? input : new URLSearchParams(input as Record<string, string>);
    const headers = { "content-type": "application/x-www-form-urlencoded; charset=utf-8" };
    return { method: "POST", url, headers, body: `Action=${action}&Version=2012-11-05&${fields}` };
  }

  async raw(protocol: SqsProtocol, action: string, input?: object | string, signing?: Signing): Promise<SqsAnswer> {
    return sendRequest(await this.sign(this.request(protocol, action, input), signing));
  }

  /** Gives its URL. */
  async createQueue(name: string, attributes?: Record<string, string>): Promise<string> {
    return (await this.sqs.createQueue({ QueueName: name, Attributes: attributes })).QueueUrl as string;
  }
}

export async function sendRequest({ url, method, headers, body }: HttpRequest): Promise<SqsAnswer> {
  const response = await fetch(url, { method, headers, body: body as BodyInit | undefined });
  const text = await response.text();
  const inXml = response.ok ? undefined : /<Code>(.*?)<\/Code>/.exec(text)?.[1];
  const code = response.headers.get("x-amzn-query-error")?.split(";")[0] ?? inXml;
  return { status: response.status, headers: response.headers, text, code };
}

/** Makes an access key with the tenant's token. By default it can do what the token can. */
export async function sqsUser(world: World, tenant: TenantClient = world, grants?: Grant[]): Promise<SqsUser> {
  const { status, body } = await tenant.rest("POST", "/v1/access-keys", { name: "sqs", grants });
  if (status >= 300) throw new Error(body.detail);
  const { accessKeyId, secretAccessKey } = body as KeyPair;
  return new SqsUser(tenant.url, world.services.clock, { accessKeyId, secretAccessKey });
}

export type SqsWorld = World & { user: SqsUser; sqs: SQS };

export async function createSqsWorld(options?: Parameters<typeof createWorld>[0]): Promise<SqsWorld> {
  const world = await createWorld(options);
  const user = await sqsUser(world);
  return Object.assign(world, { user, sqs: user.sqs });
}
