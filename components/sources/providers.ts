import type { Outputs } from "../api/trpc.ts";

export type Source = Outputs["sources"]["get"];

interface Provider {
  label: string;
  /** What to do with the URL. */
  registration: string;
  /** Where the secret comes from. */
  secret: string;
  signsTime: boolean;
}

export const providers: Record<Source["provider"], Provider> = {
  stripe: {
    label: "Stripe",
    registration:
      "In Stripe's dashboard, open Webhooks, add a destination with this endpoint URL, and choose its events.",
    secret: "Stripe then shows the endpoint's signing secret, which begins with whsec_.",
    signsTime: true,
  },
  github: {
    label: "GitHub",
    registration:
      "In the repository's or organisation's settings, open Webhooks and add one with this payload URL. Either content type will do.",
    secret: "Make up a long random secret, and type it both into GitHub's form and here.",
    signsTime: false,
  },
  slack: {
    label: "Slack",
    registration:
      "Save the secret here first. Then, in the app's settings, give this as the request URL of its events, slash commands or interactivity.",
    secret: "The app's Basic Information page shows its signing secret.",
    signsTime: true,
  },
  shopify: {
    label: "Shopify",
    registration:
      "In the shop's settings, open Notifications, then Webhooks, and create one with this URL. An app can subscribe with it too.",
    secret: "That page shows the key with which webhooks are signed. An app's are signed with its client secret.",
    signsTime: false,
  },
  "standard-webhooks": {
    label: "Standard Webhooks or Svix",
    registration: "In the provider's webhook settings, add an endpoint with this URL, and choose its events.",
    secret: "The provider then shows the endpoint's signing secret: whsec_ followed by a key in base64.",
    signsTime: true,
  },
  hmac: {
    label: "Plain HMAC",
    registration: "Have the provider post to this URL, with an HMAC of the body in a header.",
    secret: "This is the key with which the provider makes the HMAC.",
    signsTime: false,
  },
};
