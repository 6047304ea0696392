export type TriggeringStep = {
  type: "triggerEvent";
  triggering: "first" | "every" | "depth";
  to: number;
  child: string;
};
