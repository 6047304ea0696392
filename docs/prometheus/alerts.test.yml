# Run with: promtool test rules alerts.test.yml
rule_files: [alerts.yml]

tests:
  - name: a healthy installation raises nothing
    interval: 1m
    input_series:
      - { series: 'up{job="signalbox", instance="a"}', values: 1x30 }
      - { series: 'signalbox_process_info{role="all"}', values: 1x30 }
      - { series: 'signalbox_database_up{instance="a"}', values: 1x30 }
      - { series: 'signalbox_http_responses_total{status="201"}', values: 0+1000x30 }
      - { series: 'signalbox_http_responses_total{status="503"}', values: 0+1x30 }
      - { series: 'signalbox_put_duration_seconds_bucket{le="0.01"}', values: 0+1000x30 }
      - { series: 'signalbox_put_duration_seconds_bucket{le="+Inf"}', values: 0+1001x30 }
      - { series: 'signalbox_commit_duration_seconds_bucket{le="0.01"}', values: 0+1000x30 }
      - { series: 'signalbox_commit_duration_seconds_bucket{le="+Inf"}', values: 0+1001x30 }
      - { series: 'signalbox_delivery_duration_seconds_bucket{by="reader", le="300"}', values: 0x30 }
      - { series: 'signalbox_delivery_duration_seconds_bucket{by="reader", le="+Inf"}', values: 0+100x30 }
      - { series: 'signalbox_webhook_duration_seconds_count{outcome="failed"}', values: 0+2x30 }
      - { series: 'nodejs_eventloop_active_seconds_total{job="signalbox"}', values: 0+30x30 }
      - { series: signalbox_retention_lag_seconds, values: 110x30 }
    promql_expr_test:
      - { expr: ALERTS, eval_time: 30m, exp_samples: [] }

  - name: each trouble raises its alert
    interval: 1m
    input_series:
      - { series: 'up{job="signalbox", instance="a"}', values: 0x30 }
      - { series: 'signalbox_process_info{role="web"}', values: 1x30 }
      - { series: 'signalbox_database_up{instance="b"}', values: 0x30 }
      - { series: 'signalbox_http_responses_total{status="201"}', values: 0+1000x30 }
      - { series: 'signalbox_http_responses_total{status="503"}', values: 0+50x30 }
      - { series: 'signalbox_put_duration_seconds_bucket{le="1"}', values: 0+90x30 }
      - { series: 'signalbox_put_duration_seconds_bucket{le="+Inf"}', values: 0+100x30 }
      - { series: 'signalbox_commit_duration_seconds_bucket{le="0.5"}', values: 0+50x30 }
      - { series: 'signalbox_commit_duration_seconds_bucket{le="+Inf"}', values: 0+100x30 }
      - { series: 'signalbox_delivery_duration_seconds_bucket{by="trigger", le="300"}', values: 0+10x30 }
      - { series: 'signalbox_delivery_duration_seconds_bucket{by="trigger", le="+Inf"}', values: 0+100x30 }
      - { series: 'signalbox_webhook_duration_seconds_count{outcome="delivered"}', values: 0+10x30 }
      - { series: 'signalbox_webhook_duration_seconds_count{outcome="failed"}', values: 0+200x30 }
      - { series: 'nodejs_eventloop_active_seconds_total{job="signalbox", instance="b"}', values: 0+59x30 }
      - { series: signalbox_retention_lag_seconds, values: 0+60x30 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 30m
        exp_samples:
          - { labels: '{alertname="SignalboxDown"}', value: 1 }
          - { labels: '{alertname="SignalboxNoWorker"}', value: 1 }
          - { labels: '{alertname="SignalboxDatabaseUnreachable"}', value: 1 }
          - { labels: '{alertname="SignalboxServerErrors"}', value: 1 }
          - { labels: '{alertname="SignalboxSlowPuts"}', value: 1 }
          - { labels: '{alertname="SignalboxSlowCommits"}', value: 1 }
          - { labels: '{alertname="SignalboxSlowDeliveries"}', value: 1 }
          - { labels: '{alertname="SignalboxWebhooksFailing"}', value: 1 }
          - { labels: '{alertname="SignalboxProcessSaturated"}', value: 1 }
          - { labels: '{alertname="SignalboxRetentionBehind"}', value: 1 }

  - name: a large database that grows by half in a day raises an alert, and not before
    interval: 1m
    input_series:
      - { series: signalbox_disk_bytes, values: 20000000000x1500 30000000000x60 }
    alert_rule_test:
      - { alertname: SignalboxDiskGrowing, eval_time: 25h, exp_alerts: [] }
      - alertname: SignalboxDiskGrowing
        eval_time: 26h
        exp_alerts:
          - exp_labels: { severity: warning }
            exp_annotations: { summary: The database has grown by more than a quarter in a day. }
