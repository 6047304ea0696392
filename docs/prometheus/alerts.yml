# Alert rules for the operator's /metrics. They expect the scrape job to be named "signalbox".
groups:
  - name: signalbox
    rules:
      - alert: SignalboxDown
        expr: up{job="signalbox"} == 0
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} does not answer."

      - alert: SignalboxNoWorker
        expr: count(signalbox_process_info) unless count(signalbox_process_info{role!="web"})
        for: 2m
        labels: { severity: critical }
        annotations:
          summary: No worker runs, so no webhook is sent.

      - alert: SignalboxDatabaseUnreachable
        expr: min by (instance) (signalbox_database_up) == 0
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot reach the database."

      - alert: SignalboxServerErrors
        expr: |
          sum(rate(signalbox_http_responses_total{status=~"5.."}[5m]))
            / sum(rate(signalbox_http_responses_total[5m])) > 0.01
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: More than 1% of requests fail with a 5xx status. Read the log.

      - alert: SignalboxSlowPuts
        expr: histogram_quantile(0.99, sum by (le) (rate(signalbox_put_duration_seconds_bucket[5m]))) > 0.5
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: One put in a hundred takes more than half a second.

      - alert: SignalboxSlowCommits
        expr: histogram_quantile(0.9, sum by (le) (rate(signalbox_commit_duration_seconds_bucket[5m]))) > 0.25
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: One commit in ten takes more than 250 ms. Look at the database's disk and processor.

      - alert: SignalboxSlowDeliveries
        expr: |
          histogram_quantile(0.5, sum by (le) (rate(signalbox_delivery_duration_seconds_bucket{by!="reader"}[5m]))) > 60
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Half of the messages that triggers and subscriptions finish have waited more than a minute.

      - alert: SignalboxWebhooksFailing
        expr: |
          sum(rate(signalbox_webhook_duration_seconds_count{outcome="failed"}[5m]))
            / sum(rate(signalbox_webhook_duration_seconds_count[5m])) > 0.5
          and sum(rate(signalbox_webhook_duration_seconds_count[5m])) > 1
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: Most webhook calls fail. Check DNS, the firewall and the egress proxy.

      - alert: SignalboxProcessSaturated
        expr: rate(nodejs_eventloop_active_seconds_total{job="signalbox"}[5m]) > 0.9
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "A process of {{ $labels.instance }} is always busy. Add another."

      - alert: SignalboxRetentionBehind
        expr: max(signalbox_retention_lag_seconds) > 300
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: Retention is more than five minutes behind, so the database grows.

      - alert: SignalboxDiskGrowing
        expr: |
          max(signalbox_disk_bytes) > 1.25 * max(signalbox_disk_bytes offset 1d)
          and max(signalbox_disk_bytes) > 10 * 2^30
        for: 30m
        labels: { severity: warning }
        annotations:
          summary: The database has grown by more than a quarter in a day.
