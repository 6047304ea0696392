interface Batch {
  max: number;
  waitSeconds: number;
  maxBytes: number;
}

/** The fields that a rule's webhook and a subscription's both have. One that is empty takes the default. */
export interface BatchValues {
  batched: boolean;
  batchMax: number | null;
  batchWaitSeconds: number | null;
  batchMaxBytes: number | null;
}

/** The setting that each field edits. */
export const batchSettings: Record<string, string | undefined> = {
  batched: "batch",
  batchMax: "batch.max",
  batchWaitSeconds: "batch.waitSeconds",
  batchMaxBytes: "batch.maxBytes",
} satisfies Record<keyof BatchValues, string>;

export function batchValuesOf(batch?: Batch | null): BatchValues {
  const { max = null, waitSeconds = null, maxBytes = null } = batch ?? {};
  return { batched: Boolean(batch), batchMax: max, batchWaitSeconds: waitSeconds, batchMaxBytes: maxBytes };
}

export function batchInputOf(values: BatchValues): Partial<Batch> | undefined {
  if (!values.batched) return undefined;
  return {
    max: values.batchMax ?? undefined,
    waitSeconds: values.batchWaitSeconds ?? undefined,
    maxBytes: values.batchMaxBytes ?? undefined,
  };
}
