/** The metrics that describe one process. The others come from the database, and are the same in all. */
const OF_A_PROCESS = /^(process|nodejs|signalbox_(process|http|database|\w+_duration))_/;

function withProcessLabel(sample: string, number: number): string {
  return sample.replace(/^(\w+)(\{?)/, (_start, name, brace) => `${name}{process="${number}"${brace ? "," : "}"}`);
}

/** Joins the Prometheus text of several processes, by their numbers. The first gives the figures that all share. */
export function mergeMetrics(texts: ReadonlyMap<number, string>): string {
  // The format wants the lines of each metric together, after its comments.
  const metrics = new Map<string, string[]>();
  for (const [number, text] of texts) {
    for (const block of text.split(/^(?=# HELP )/m)) {
      const lines = block.split("\n").filter(Boolean);
      const name = lines[0]?.split(" ")[2] ?? "";
      if (OF_A_PROCESS.test(name)) {
        const before = metrics.get(name) ?? lines.filter((line) => line.startsWith("#"));
        const samples = lines.filter((line) => !line.startsWith("#"));
        metrics.set(name, [...before, ...samples.map((sample) => withProcessLabel(sample, number))]);
      } else if (!metrics.has(name)) metrics.set(name, lines);
    }
  }
  return `${[...metrics.values()].flat().join("\n")}\n`;
}
