import { DEMO_EMAIL } from "../../identity/operator/demo-account.ts";
import type { Cancel } from "../../platform/clock.ts";
import { deriveKey } from "../../platform/secrets.ts";
import type { Services } from "../api/services.ts";
import { type DemoAccount, openDemoTenant, TENANT } from "./open-demo-tenant.ts";
import { Shop } from "./shop.ts";

const WAVE_MS = 240_000;

/** From 0.5 to 1.5 seconds and back, so that the charts have a shape. */
function pauseAt(now: number): number {
  return 1000 + 500 * Math.sin((2 * Math.PI * now) / WAVE_MS);
}

/** A visitor may delete or inhibit anything. The shop then keeps trying, and names each new cause once. */
function keepTrading({ clock, activity, stopping, log }: Services, shop: Shop): void {
  let cancel: Cancel | undefined;
  let lastFailure = "";
  const trade = async (): Promise<void> => {
    try {
      await shop.billIfCalled();
      await shop.takeOrder();
    } catch (error) {
      if (!stopping.aborted && String(error) !== lastFailure) log.warn(`The demo's traffic was refused. ${error}`);
      lastFailure = String(error);
    }
    schedule();
  };
  const schedule = (): void => {
    if (!stopping.aborted) cancel = clock.after(pauseAt(clock.now()), () => void activity.track(trade()));
  };
  stopping.addEventListener("abort", () => cancel?.());
  schedule();
}

/** Sets up the tenant "demo", and sends it traffic until the server stops. Gives the way in, a traced order and a customer's portal. */
export async function startDemo(
  services: Services,
): Promise<DemoAccount & { tenant: string; tracedId: string; portalUrl: string }> {
  const { first, current } = services.config.keyring;
  const password = deriveKey(current, "demo password").toString("hex", 0, 12);
  const account = { email: DEMO_EMAIL, password };
  const shop = new Shop(services, await openDemoTenant(services, account), deriveKey(first, "demo source"));
  const portalUrl = await shop.open();
  const tracedId = await shop.takeOrder(true);
  keepTrading(services, shop);
  return { ...account, tenant: TENANT, tracedId, portalUrl };
}
