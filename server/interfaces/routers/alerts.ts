import { z } from "zod";
import { Deleted, ListInput, NextCursor, pageOf } from "../../catalog/listing.ts";
import { Name } from "../../catalog/names.ts";
import { TenantRef } from "../../catalog/refs.ts";
import {
  AlertView,
  alertView,
  alertViews,
  NotificationView,
  recentNotifications,
} from "../../health/alerts/alert-view.ts";
import { AlertInput, defineAlert, deleteAlert } from "../../health/alerts/define-alert.ts";
import { applyPatch, patchOf } from "../api/patch.ts";
import { permitted, router } from "../api/procedures.ts";
import { remove, save, savedOf } from "../api/save.ts";
import { versioned } from "../api/versioned.ts";
import { changeProcedures } from "./changes.ts";

export const alertsRouter = router({
  list: permitted("peek", "GET /v1/alerts", "List alerts")
    .input(ListInput)
    .output(
      z.object({
        alerts: z.array(AlertView),
        nextCursor: NextCursor,
        canMail: z.boolean().describe("Whether the operator has set an SMTP server."),
      }),
    )
    .query(async ({ ctx, input }) => {
      const { items, nextCursor } = pageOf(ctx.catalog, "alert", input);
      return { alerts: await alertViews(ctx, items), nextCursor, canMail: Boolean(ctx.services.config.smtpUrl) };
    }),

  get: permitted("peek", "GET /v1/alerts/:name", "Show an alert, and what it fires for")
    .input(TenantRef)
    .output(AlertView)
    .query(({ ctx, input }) => alertView(ctx, ctx.catalog.get("alert", input))),

  put: versioned("alert", permitted("manage", "PUT /v1/alerts/:name", "Create or replace an alert"))
    .input(AlertInput)
    .output(savedOf(AlertView))
    .mutation(({ ctx, input }) => save(ctx, alertView, (draft) => defineAlert(draft, input))),

  patch: versioned("alert", permitted("manage", "PATCH /v1/alerts/:name", "Change some of an alert's settings"))
    .input(patchOf(AlertInput))
    .output(savedOf(AlertView))
    .mutation(({ ctx, input }) =>
      save(ctx, alertView, (draft) =>
        defineAlert(draft, applyPatch(AlertInput, draft.get("alert", input).settings, input)),
      ),
    ),

  delete: versioned("alert", permitted("manage", "DELETE /v1/alerts/:name", "Delete an alert"))
    .input(TenantRef)
    .output(Deleted)
    .mutation(({ ctx, input }) => remove(ctx, (draft) => deleteAlert(draft, input))),

  ...changeProcedures("alert"),

  notifications: permitted("peek", "GET /v1/alert-notifications", "List the last 50 notifications")
    .input(z.strictObject({ alert: Name.optional() }))
    .output(z.object({ notifications: z.array(NotificationView) }))
    .query(async ({ ctx, input: { alert } }) => {
      const alertId = alert === undefined ? undefined : ctx.catalog.get("alert", { name: alert }).id;
      return { notifications: await recentNotifications(ctx, alertId) };
    }),
});
