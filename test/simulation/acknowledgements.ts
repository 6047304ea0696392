import type { Numbered, Stage } from "./stage.ts";

const BACK = "BACK";
const ROUNDS = 20;

interface Made {
  about: string;
  kind: string;
  commit: string;
}

/** Two messages in three ask for acknowledgements, so that the others are still played as most are sent. */
function asks({ number }: Numbered): boolean {
  return number % 3 !== 2;
}

function kindOfEnding({ type, reason, count }: { type: string; reason?: string; count?: number }): string {
  if (type === "consumed" || (type === "published" && count)) return "delivery";
  return reason === "expired" ? "expiry" : "failure";
}

/** A story's acknowledgements. They stay on their queue, which in some stories is across a channel. */
export class Acknowledgements {
  readonly #stage: Stage<Numbered>;
  readonly #manager: string;

  constructor(stage: Stage<Numbered>, acrossChannel: boolean) {
    this.#stage = stage;
    this.#manager = acrossChannel ? BACK : "main";
  }

  async setUp(): Promise<void> {
    const put = (path: string, settings = {}) => this.#stage.insist(0, "PUT", path, settings);
    if (this.#manager === BACK) {
      await put(`managers/${BACK}`);
      await put(`queues/${BACK}`, { type: "transmission" });
      await put("channels/acks", { type: "sender", transmissionQueue: BACK });
      await put("channels/acks", { type: "receiver", manager: BACK });
    }
    await put("queues/acks", { manager: this.#manager });
    const asking = { replyTo: `acks@${this.#manager}`, acknowledge: ["arrival", "delivery", "expiry", "failure"] };
    this.#stage.commonOptionsOf = (sent) => (asks(sent) ? asking : {});
  }

  /** Each kind that a message's history shows must be there once, written by the commit that caused it. */
  async broken(): Promise<string[]> {
    const { world } = this.#stage.cluster;
    for (let round = 0; round < ROUNDS && (await this.#heldOn(BACK)).length > 0; round++) await world.advance(60);
    const made = await this.#heldOn("acks");
    const { rows: endings } = await world.services.pool.query(
      `select 'msg_' || replace(m.id::text, '-', '') as about, e.xmin::text as commit, e.data->-1 as step
       from event e join message m on (m.tenant_id, m.id) = (e.tenant_id, e.message_id)
       where e.tenant_id = $1 and e.ended and e.queue_id = (m.properties->>'queueId')::int order by e.id`,
      [this.#stage.seen.tenantId],
    );
    const breaches = this.#stage.seen.sent.flatMap((sent) => {
      const own = made.filter(({ about }) => about === sent.id);
      const causes = endings.filter(({ about }) => about === sent.id);
      const owed = asks(sent) ? ["arrival", ...new Set(causes.map(({ step }) => kindOfEnding(step)))] : [];
      const kinds = own.map(({ kind }) => kind);
      if (`${kinds}` !== `${owed}`) return `${sent.number} has [${kinds}], and is owed [${owed}]`;
      // An erasure writes a message's history again.
      const apart = own.slice(1).some(({ commit }) => !sent.overruled && !causes.some((it) => it.commit === commit));
      return apart ? `${sent.number} was acknowledged in a commit of its own` : [];
    });
    return breaches.slice(0, 1).map((breach) => `each acknowledgement is made once: ${breach}`);
  }

  async #heldOn(queue: string): Promise<Made[]> {
    const { rows } = await this.#stage.cluster.world.services.pool.query<Made>(
      `select m.correlation_id as about, split_part(m.label, '.', 2) as kind, m.xmin::text as commit
       from delivery d join definition q on q.id = d.queue_id join message m on (m.tenant_id, m.id) = (d.tenant_id, d.message_id)
       where d.tenant_id = $1 and q.name = $2 order by d.seq`,
      [this.#stage.seen.tenantId, queue],
    );
    return rows;
  }
}
