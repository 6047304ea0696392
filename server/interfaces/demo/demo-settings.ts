import { INBOX_HOST } from "../../delivery/webhooks/answer-in-inbox.ts";

/** A shop. Its channels make a ring, main to HUB to WAREHOUSE and back, and every endpoint is a test inbox. */
export const DEMO_SETTINGS = `
version: 1

managers:
  - { name: main, description: The shop, reportQueue: reports }
  - { name: HUB, description: The regional hub, reportQueue: reports@main, defaultTransmissionQueue: WAREHOUSE }
  - { name: WAREHOUSE, description: Picks and ships, reportQueue: reports@main }

queues:
  - { name: orders, description: New orders from the checkout }
  - { name: payments, description: Verified events from the payment provider }
  - { name: shipped, description: Confirmations from the warehouse }
  - { name: stocktakes, description: Asked for every night }
  - { name: reports, description: Where traced messages have been }
  - name: invoices
    description: Billed in batches of 25
    triggering: { type: depth, depth: 25, maxWaitSeconds: 120, process: billing-run }
  - { name: shipments, type: remote, remoteQueue: shipments, remoteManager: HUB }
  - { name: shipments, manager: HUB, type: remote, remoteQueue: picking, remoteManager: WAREHOUSE }
  - { name: picking, manager: WAREHOUSE, description: Orders to pack }
  - { name: HUB, type: transmission, triggering: { type: first } }
  - { name: WAREHOUSE, manager: HUB, type: transmission, triggering: { type: first } }
  - { name: main, manager: WAREHOUSE, type: transmission, triggering: { type: first } }

topics:
  - name: order-events
    description: What the shop tells its resellers
    labels:
      - name: order.placed
        description: A shopper has placed an order.
        example: '{"type": "order.placed", "order": 1042, "total": 86.5}'
      - name: order.paid
        description: The payment for an order was taken.
        example: '{"type": "order.paid", "order": 1042, "total": 86.5}'
      - name: order.declined
        description: The payment for an order was declined.
        example: '{"type": "order.declined", "order": 1042, "total": 86.5}'

channels:
  - { name: main.HUB, type: sender, transmissionQueue: HUB }
  - { name: main.HUB, manager: HUB, type: receiver }
  - { name: HUB.WAREHOUSE, manager: HUB, type: sender, transmissionQueue: WAREHOUSE }
  - { name: HUB.WAREHOUSE, manager: WAREHOUSE, type: receiver }
  - { name: WAREHOUSE.main, manager: WAREHOUSE, type: sender, transmissionQueue: main }
  - { name: WAREHOUSE.main, type: receiver }

endpoints:
  - name: carrier
    description: Answers one call in five with 503
    url: https://${INBOX_HOST}/carrier?failFirst=1&failShare=0.2
    retry: { delaysSeconds: [1, 5, 15] }
  - { name: fraud-check, url: "https://${INBOX_HOST}/fraud" }
  - { name: ledger, url: "https://${INBOX_HOST}/ledger" }
  - { name: billing, url: "https://${INBOX_HOST}/billing" }
  - { name: mailer, url: "https://${INBOX_HOST}/mail" }

rules:
  - name: review-large-order
    conditions: [json.total > 400]
    action:
      type: webhook
      endpoint: fraud-check
      body: '{"order": \${json.id}, "total": \${json.total}, "country": \${json.address.country}}'
  - name: fulfil
    conditions: [size(json.items) > 0]
    action: { type: forward, queues: [shipments, invoices] }
  - name: book-carrier
    description: An order with no postcode fails here, and is dead-lettered
    action:
      type: webhook
      endpoint: carrier
      body: '{"reference": "order-\${json.id}", "postcode": \${json.address.postcode}, "items": \${json.items}}'
  - name: confirm-express
    conditions: [json.express == true]
    action: { type: forward, queues: [shipped@main], label: "Order \${json.id} is packed" }
  - name: tell-customer
    action: { type: webhook, endpoint: mailer, body: '{"subject": "Order \${json.id} is on its way"}' }
  - name: record-payment
    conditions: ['json.type.startsWith("payment.")']
    action: { type: webhook, endpoint: ledger }

triggers:
  - { name: on-order, queue: orders, unmatched: deadLetter, rules: [review-large-order, fulfil] }
  - { name: on-payment, description: The ledger needs them in order, queue: payments, serialized: true, rules: [record-payment] }
  - { name: on-shipped, queue: shipped, rules: [tell-customer] }
  - { name: dispatch, manager: WAREHOUSE, queue: picking, rules: [book-carrier, confirm-express] }

processes:
  - { name: billing-run, endpoint: billing }

sources:
  - { name: card-payments, queue: payments, provider: standard-webhooks, secret: { env: SOURCE_SECRET } }

schedules:
  - { name: nightly-stocktake, cron: 0 2 * * *, timeZone: Europe/Berlin, queue: stocktakes, label: stocktake }

alerts:
  - { name: dead-letters-pile-up, type: deadLetters, count: 5 }
`;
