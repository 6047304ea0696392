import { CircleCheck, CircleDashed, CircleX, Info, type LucideIcon, TriangleAlert } from "lucide-react";

export type Tone = "neutral" | "accent" | "success" | "warning" | "danger";

export const tones: Record<Tone, { text: string; soft: string; colour: string; icon: LucideIcon }> = {
  neutral: { text: "text-muted", soft: "bg-subtle", colour: "var(--color-muted)", icon: CircleDashed },
  accent: { text: "text-accent", soft: "bg-accent-soft", colour: "var(--color-accent)", icon: Info },
  success: { text: "text-success", soft: "bg-success-soft", colour: "var(--color-success)", icon: CircleCheck },
  warning: { text: "text-warning", soft: "bg-warning-soft", colour: "var(--color-warning)", icon: TriangleAlert },
  danger: { text: "text-danger", soft: "bg-danger-soft", colour: "var(--color-danger)", icon: CircleX },
};
