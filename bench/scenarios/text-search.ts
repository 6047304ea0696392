import type { Bench } from "../bench.ts";
import { User } from "../features/user.ts";
import { generate } from "../load/generator.ts";
import { measureRate } from "../measures/rates.ts";
import { median, type Reading } from "../report/figures.ts";
import { judge } from "../report/targets.ts";
import type { Result } from "./scenario.ts";

const TEXTS = {
  "a number": "7310059284",
  words: "leave it with the neighbour",
  "words with accents": "Zoë Åström",
};

/** The one message that has the texts is the oldest, so each search goes through all the others, page by page. */
export async function textSearch(bench: Bench): Promise<Result> {
  const user = new User(await bench.freshTenant("signalbox"));
  const { api, tenant } = user;
  const target = await tenant.addQueue("orders");
  const [wanted] = (await api.queues.send.mutate({ name: "orders", messages: [{ body: JSON.stringify(TEXTS) }] })).ids;
  const count = 1 + (await generate(target, { messages: bench.sized(100_000), batch: true }));

  async function search(text: string): Promise<Reading> {
    const reading = await measureRate(tenant.installation.processes, async () => {
      let cursor: string | null | undefined;
      do {
        const page = await api.browsing.search.query({ text, cursor, bodies: false, bodyStarts: true });
        if (page.messages.some(({ id }) => id === wanted)) return count;
        cursor = page.nextCursor;
      } while (cursor);
      throw new Error(`The search for "${text}" did not find its message.`);
    });
    return { ...reading, p50: (count / reading.rate) * 1000 };
  }

  const searches = Object.entries(TEXTS).map(([name, text]) => [name, () => search(text)]);
  const figures = await bench.inTurns({ share: 1 }, Object.fromEntries(searches));
  const verdicts = Object.keys(TEXTS).map((name) =>
    judge(`Time to find ${name}, ms`, median(figures, name, "p50"), { atMost: 2000 }),
  );
  return {
    title: `A text search for the oldest of ${count.toLocaleString("en-GB")} messages of 1 KB`,
    figures,
    verdicts,
  };
}
