import type pg from "pg";
import type { Catalog } from "../../catalog/catalog.ts";
import { loadMessages } from "../../engine/messages/load-messages.ts";
import { hexOf, type Message, publicId } from "../../engine/messages/message.ts";
import { readStates } from "../../engine/messages/read-states.ts";
import { subjectOf } from "../../engine/messages/subject-of.ts";
import { invalidField } from "../../platform/errors.ts";
import { OneAtATime } from "../../platform/one-at-a-time.ts";
import type { Threads } from "../../platform/threads.ts";
import { isBehindHead } from "../timeline/explain-wait.ts";
import { asksProperties, type Criteria, hasProperties, sightingTest } from "./criteria.ts";
import { evaluateEach } from "./evaluate-each.ts";
import { compileFilter, type Filter, type SearchVerdict, searchEvaluator } from "./filter.ts";
import { matcherOf, type TextMatch } from "./match-text.ts";
import { prefilterAmong, type Wanted, wantedOf } from "./prefilter-text.ts";
import { readByIndex } from "./read-by-index.ts";
import { type Sighting, stayOf } from "./sighting.ts";
import type { Position, Stop, Walk } from "./walks.ts";

/** One page looks at no more index entries, and reads no more bytes of bodies after the first, than this. */
const PAGE_ENTRIES = 1000;
const PAGE_BYTES = 8 * 1024 * 1024;

/** A message whose body has not been read: `body` is empty, and `size` is its real length. */
type Head = Message & { size: number };

export interface Found extends Sighting {
  /** Absent if the scan had no need to read it. */
  message?: Head;
  /** Where it has the text that was looked for. */
  match?: TextMatch;
}

export interface Page {
  /** Each with the cursor from which the scan would find it again. */
  found: (Found & { cursor: string })[];
  nextCursor: string | null;
  /** How many entries it went past, whether they matched or not. */
  examined: number;
}

export interface Scan {
  walks: Walk[];
  criteria: Criteria;
  /** What `wantedOf` gives for `criteria.text`, if the caller has it already. */
  wanted?: Wanted;
  /** Leaves out what the caller has not asked for, or may not see. */
  admits?: (sighting: Sighting) => boolean;
  read: "nothing" | "properties" | "bodies";
  cursor?: string | null;
  limit: number;
  /** Waited for before bodies of this size are read. */
  makeRoom?: (bytes: number) => Promise<void>;
}

interface Host {
  pool: pg.Pool;
  threads: Threads;
}

const NO_BODY = Buffer.alloc(0);

async function loadHeads(pool: pg.Pool, tenantId: number, ids: string[]): Promise<Map<string, Head>> {
  const rows = await readByIndex<Omit<Head, "body">>(
    pool,
    `select ${hexOf("m.id")} as id, m.label, m.correlation_id as "correlationId", m.group_key as "group", m.properties,
       octet_length(m.body) as size
     from unnest($2::uuid[]) k(id), lateral (select * from message where tenant_id = $1 and id = k.id limit 1) m`,
    [tenantId, ids],
  );
  return new Map(rows.map((row) => [row.id, { ...row, body: NO_BODY }]));
}

function cursorOf(walk: Walk, position: Position): string {
  return [walk.name, ...position].join(".");
}

/** The walks that are left, each with where to go on from. */
function resume({ walks, cursor }: Scan): Walk[] {
  if (!cursor) return walks;
  const [, name, first, second, id] = /^(\w+)\.(?:(\d{1,16})\.(\d{1,16})|([0-9a-f]{32}))$/.exec(cursor) ?? [];
  const start: Position = id ? [id] : [Number(first), Number(second)];
  const [walk, ...later] = walks.slice(walks.findIndex((it) => it.name === name));
  if (walk && walk.name === name && walk.start.length === start.length) return [{ ...walk, start }, ...later];
  throw invalidField("cursor", "must be the nextCursor of the same search");
}

interface Candidate extends Omit<Stop, "sightings"> {
  found: Found | undefined;
}

function looksIntoBodies({ filter, text }: Criteria): boolean {
  return filter !== undefined || text !== undefined;
}

/** Whether a message is ready or blocked depends on its queue's state too, which is read only for those two searches. */
async function markBlocked(pool: pg.Pool, { tenantId }: Catalog, stops: Stop[]): Promise<void> {
  const ready = stops.flatMap(({ sightings }) => sightings.filter(({ state }) => state === "ready"));
  if (ready.length === 0) return;
  const states = await readStates(pool, tenantId, [...new Set(ready.map(({ queueId }) => queueId))]);
  for (const sighting of ready)
    if (sighting.delivery && isBehindHead(sighting.delivery, states)) sighting.state = "blocked";
}

/** `toPrefilter` is the text, unless the walk has already left out the messages that cannot hold it. */
async function candidatesAt(
  pool: pg.Pool,
  catalog: Catalog,
  scan: Scan,
  stops: Stop[],
  toPrefilter: Wanted | undefined,
): Promise<Candidate[]> {
  const { criteria, admits = () => true, read } = scan;
  const test = sightingTest(catalog, criteria);
  if (criteria.state === "ready" || criteria.state === "blocked") await markBlocked(pool, catalog, stops);
  const seen = stops.map(({ sightings, ...stop }) => ({
    ...stop,
    places: sightings.filter((sighting) => admits(sighting) && test(sighting)),
  }));
  const admitted = seen.flatMap(({ places: [first] }) => first?.messageId ?? []);
  if (admitted.length === 0 || (read === "nothing" && !asksProperties(criteria) && !looksIntoBodies(criteria)))
    return seen.map(({ places: [found], ...stop }) => ({ ...stop, found }));
  const ids = toPrefilter ? await prefilterAmong(pool, catalog, toPrefilter, admitted) : admitted;
  const heads = await loadHeads(pool, catalog.tenantId, ids);
  return seen.map(({ places, ...stop }) => {
    const message = heads.get(places[0]?.messageId ?? "");
    const found = message && places.find((sighting) => hasProperties(catalog, sighting, message, criteria));
    return { ...stop, found: found && { ...found, message } };
  });
}

/** The event loop serves every open socket in each turn, so reads of this size go one at a time to keep turns short. */
const LARGE_READ_BYTES = 2 ** 20;
const largeReads = new OneAtATime();

/** The first candidates whose bodies fit in `room`, and the size of those bodies. */
function fitting(
  candidates: Candidate[],
  room: { bytes: number; count: number },
): { candidates: Candidate[]; bytes: number } {
  let count = 0;
  const before = room.bytes;
  const full = candidates.findIndex(({ found }) => {
    if (!found?.message) return false;
    if (count === room.count || (room.bytes < PAGE_BYTES && found.message.size > room.bytes)) return true;
    room.bytes -= found.message.size;
    count++;
    return false;
  });
  return { candidates: full < 0 ? candidates : candidates.slice(0, full), bytes: before - room.bytes };
}

async function loadBodies(
  pool: pg.Pool,
  { tenantId }: Catalog,
  candidates: Candidate[],
  large: boolean,
): Promise<void> {
  const wanted = candidates.flatMap(({ found }) => (found?.message ? found : []));
  const keys = wanted.map(({ messageId }) => ({ tenantId, messageId }));
  const load = (): ReturnType<typeof loadMessages> => loadMessages(pool, keys);
  const messages = await (large ? largeReads.run(load) : load());
  for (const [index, found] of wanted.entries()) {
    const message = messages[index];
    found.message = message && { ...message, size: message.body.length };
  }
}

/** Whether each message that was found has the text and passes the filter, in order. */
async function* verdictsOf(
  { threads }: Host,
  catalog: Catalog,
  filter: Filter | undefined,
  wanted: Wanted | undefined,
  candidates: Candidate[],
): AsyncGenerator<SearchVerdict, void> {
  const matcher = wanted && matcherOf(wanted.text);
  const questions = candidates.flatMap(({ found }) => {
    if (!found?.message) return [];
    const { id, properties } = found.message;
    const keyed = wanted?.keyed.includes(id) && properties.erasedAt === undefined;
    const { facts } = subjectOf(catalog, found.message, stayOf(found, found.message));
    const originId = properties.originId && publicId(properties.originId);
    return { facts, filter, matcher: keyed ? undefined : matcher, originId };
  });
  const byKey = wanted && { in: "idempotencyKey" as const, before: "", text: wanted.text.trim(), after: "" };
  for await (const verdict of evaluateEach(threads, catalog.tenantId, searchEvaluator, questions))
    yield verdict === true ? (byKey ?? true) : verdict;
}

/** One page. It may be short, or empty, and still have a cursor, because its cost is bounded. */
export async function scanPage(host: Host, catalog: Catalog, scan: Scan): Promise<Page> {
  const { pool } = host;
  const { criteria } = scan;
  const filter = criteria.filter === undefined ? undefined : { source: criteria.filter };
  if (filter) compileFilter(filter);
  const wanted = scan.wanted ?? (await wantedOf(pool, catalog.tenantId, criteria.text));
  const judges = looksIntoBodies(criteria);
  const needsBodies = judges || scan.read === "bodies";
  const found: Page["found"] = [];
  const room = { bytes: PAGE_BYTES, count: 0 };
  let looked = 0;
  let examined = 0;
  for (const walk of resume(scan)) {
    let position = walk.start;
    const pageSoFar = (): Page => ({ found, examined, nextCursor: cursorOf(walk, position) });
    for (let more = true; more; ) {
      if (looked > PAGE_ENTRIES) return pageSoFar();
      // Reading one entry more than is needed shows whether there is a next page. A search that finds little reads more
      // at a time.
      const stride = Math.min(Math.max(scan.limit - found.length + 1, looked * 4), PAGE_ENTRIES + 1 - looked);
      const stops = await walk.read(pool, position, stride);
      const all = await candidatesAt(pool, catalog, scan, stops, walk.prefilters ? undefined : wanted);
      room.count = judges ? PAGE_ENTRIES + 1 : scan.limit - found.length;
      const { candidates, bytes } = needsBodies ? fitting(all, room) : { candidates: all, bytes: 0 };
      const large = bytes > LARGE_READ_BYTES;
      if (needsBodies) await scan.makeRoom?.(bytes);
      using _place = judges && large ? await host.threads.place(catalog.tenantId) : undefined;
      if (needsBodies) await loadBodies(pool, catalog, candidates, large);
      const verdicts = judges ? verdictsOf(host, catalog, filter, wanted, candidates) : undefined;
      for (const candidate of candidates) {
        const verdict = candidate.found?.message ? !verdicts || (await verdicts.next()).value : !needsBodies;
        if (candidate.found && verdict) {
          if (found.length === scan.limit) return pageSoFar();
          const match = verdict === true ? undefined : verdict;
          found.push({ ...candidate.found, match, cursor: cursorOf(walk, position) });
        }
        position = candidate.position;
        examined += 1 + (candidate.skipped ?? 0);
      }
      if (candidates.length < all.length || all.at(-1)?.endsPage) return pageSoFar();
      looked += all.length;
      more = all.length === stride;
    }
  }
  return { found, examined, nextCursor: null };
}
