import { createContext, use } from "react";
import type { Outputs } from "../api/trpc.ts";
import { useUrlState } from "../api/use-url-state.ts";

export type Session = Outputs["portal"]["session"];
export type Endpoint = Outputs["portal"]["endpoint"];
export type EventType = Outputs["portal"]["eventTypes"]["eventTypes"][number];
export type Delivery = Outputs["portal"]["deliveries"]["deliveries"][number];
export type DeliveryDetail = Outputs["portal"]["delivery"];
export type Attempt = DeliveryDetail["attemptLog"][number];

export const SessionContext = createContext<Session | null>(null);

/** Who sends the events, for the start of a sentence. */
export function useSender(): string {
  return use(SessionContext)?.branding.name || "This service";
}

const START = { endpoint: "", tab: "", delivery: "", status: "", eventType: "" };
type Place = typeof START;

/** The portal is one document, so that it never leaves the address that may be framed. Its query says what is shown. */
export function usePlace(): Place & {
  change: (changes: Partial<Place>) => void;
  open: (place: Partial<Place>) => void;
} {
  const [place, setPlace] = useUrlState(START);
  return {
    ...place,
    change: setPlace,
    open(next) {
      setPlace({ ...START, ...next }, "push");
      // The element that has the focus is about to be unmounted.
      document.querySelector("main")?.focus({ preventScroll: true });
      scrollTo(0, 0);
    },
  };
}
