const { SIGNALBOX_URL, SIGNALBOX_TOKEN, SIGNALBOX_MANAGER, SIGNALBOX_QUEUE } = process.env;

/** Calls `receive` or `ack` on the queue that the monitor started this program for. */
export async function queueCall(verb, input) {
  const response = await fetch(`${SIGNALBOX_URL}/v1/queues/${encodeURIComponent(SIGNALBOX_QUEUE)}/${verb}`, {
    method: "POST",
    headers: { authorization: `Bearer ${SIGNALBOX_TOKEN}`, "content-type": "application/json" },
    body: JSON.stringify({ manager: SIGNALBOX_MANAGER, ...input }),
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.detail);
  return answer;
}
