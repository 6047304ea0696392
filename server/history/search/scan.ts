import type pg from "pg";
import type { Catalog } from "../../catalog/catalog.ts";
import { loadMessages } from "../../engine/messages/load-messages.ts";
import { hexOf, type Message } from "../../engine/messages/message.ts";
import { subjectOf } from "../../engine/messages/subject-of.ts";
import { Refusal } from "../../platform/errors.ts";
import { OneAtATime } from "../../platform/one-at-a-time.ts";
import type { Threads } from "../../platform/threads.ts";
import { asksProperties, type Criteria, hasProperties, sightingTest } from "./criteria.ts";
import { evaluateEach } from "./evaluate-each.ts";
import { compileFilter, type Filter, filterEvaluator } from "./filter.ts";
import { readByIndex } from "./read-by-index.ts";
import { type Sighting, stayOf } from "./sighting.ts";
import type { Position, Stop, Walk } from "./walks.ts";

/** One page looks at no more index entries, and reads no more bytes of bodies after the first, than this. */
const PAGE_ENTRIES = 1000;
const PAGE_BYTES = 8 * 1024 * 1024;

/** A message without its body, which is known only by its size. */
type Head = Message & { size: number };

export interface Found extends Sighting {
  /** Absent if the scan had no need to read it. */
  message?: Head;
}

export interface Page {
  /** Each with the cursor from which the scan would find it again. */
  found: (Found & { cursor: string })[];
  nextCursor: string | null;
}

export interface Scan {
  walks: Walk[];
  criteria: Criteria;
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
  throw new Refusal("invalid_request", "cursor: must be the nextCursor of the same search", { field: "cursor" });
}

interface Candidate {
  position: Position;
  found: Found | undefined;
}

async function candidatesAt(pool: pg.Pool, catalog: Catalog, scan: Scan, stops: Stop[]): Promise<Candidate[]> {
  const { criteria, admits = () => true, read } = scan;
  const test = sightingTest(catalog, criteria);
  const seen = stops.map(({ position, sightings }) => ({
    position,
    found: sightings.find((sighting) => admits(sighting) && test(sighting)),
  }));
  const ids = seen.flatMap(({ found }) => found?.messageId ?? []);
  if (ids.length === 0 || (read === "nothing" && !asksProperties(criteria) && criteria.filter === undefined))
    return seen;
  const heads = await loadHeads(pool, catalog.tenantId, ids);
  return seen.map(({ position, found }) => {
    const message = found && heads.get(found.messageId);
    return {
      position,
      found: found && message && hasProperties(message, criteria) ? { ...found, message } : undefined,
    };
  });
}

/** The event loop serves every open socket in each turn, so reads of this size go one at a time to keep turns short. */
const LARGE_READ_BYTES = 2 ** 20;
const largeReads = new OneAtATime();

/** Reads the bodies of the first candidates, as far as `room` goes, and gives those candidates. */
async function withBodies(
  pool: pg.Pool,
  { tenantId }: Catalog,
  candidates: Candidate[],
  room: { bytes: number; count: number },
  { makeRoom }: Scan,
): Promise<Candidate[]> {
  const wanted: Found[] = [];
  const before = room.bytes;
  const full = candidates.findIndex(({ found }) => {
    if (!found?.message) return false;
    if (wanted.length === room.count || (room.bytes < PAGE_BYTES && found.message.size > room.bytes)) return true;
    room.bytes -= found.message.size;
    wanted.push(found);
    return false;
  });
  await makeRoom?.(before - room.bytes);
  const keys = wanted.map(({ messageId }) => ({ tenantId, messageId }));
  const load = (): ReturnType<typeof loadMessages> => loadMessages(pool, keys);
  const messages = await (before - room.bytes > LARGE_READ_BYTES ? largeReads.run(load) : load());
  for (const [index, found] of wanted.entries()) {
    const message = messages[index];
    found.message = message && { ...message, size: message.body.length };
  }
  return full < 0 ? candidates : candidates.slice(0, full);
}

/** Whether each message that was found passes the filter, in order. */
function verdictsOf(
  { threads }: Host,
  catalog: Catalog,
  filter: Filter,
  candidates: Candidate[],
): AsyncIterator<boolean, void> {
  const questions = candidates.flatMap(({ found }) =>
    found?.message ? { filter, facts: subjectOf(catalog, found.message, stayOf(found, found.message)).facts } : [],
  );
  return evaluateEach(threads, catalog.tenantId, filterEvaluator, questions);
}

/** One page. It may be short, or empty, and still have a cursor, because its cost is bounded. */
export async function scanPage(host: Host, catalog: Catalog, scan: Scan): Promise<Page> {
  const { pool } = host;
  const filter = scan.criteria.filter === undefined ? undefined : { source: scan.criteria.filter };
  if (filter) compileFilter(filter);
  const needsBodies = filter !== undefined || scan.read === "bodies";
  const found: Page["found"] = [];
  const room = { bytes: PAGE_BYTES, count: 0 };
  let looked = 0;
  for (const walk of resume(scan)) {
    for (let position = walk.start, more = true; more; ) {
      if (looked > PAGE_ENTRIES) return { found, nextCursor: cursorOf(walk, position) };
      // One more than is needed shows whether there is a next page. A search that finds little takes longer strides.
      const stride = Math.min(Math.max(scan.limit - found.length + 1, looked * 4), PAGE_ENTRIES + 1 - looked);
      const all = await candidatesAt(pool, catalog, scan, await walk.read(pool, position, stride));
      room.count = filter ? PAGE_ENTRIES + 1 : scan.limit - found.length;
      const candidates = needsBodies ? await withBodies(pool, catalog, all, room, scan) : all;
      const verdicts = filter && verdictsOf(host, catalog, filter, candidates);
      for (const candidate of candidates) {
        const passes = candidate.found?.message ? !verdicts || (await verdicts.next()).value : !needsBodies;
        if (candidate.found && passes) {
          if (found.length === scan.limit) return { found, nextCursor: cursorOf(walk, position) };
          found.push({ ...candidate.found, cursor: cursorOf(walk, position) });
        }
        position = candidate.position;
      }
      if (candidates.length < all.length) return { found, nextCursor: cursorOf(walk, position) };
      looked += all.length;
      more = all.length === stride;
    }
  }
  return { found, nextCursor: null };
}
