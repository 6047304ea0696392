name: signalbox

x-signalbox: &signalbox
  build:
    context: ..
    dockerfile: docker/Dockerfile
  init: true
  restart: unless-stopped
  # Time for webhook calls in flight to finish.
  stop_grace_period: 45s
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  environment:
    DATABASE_URL: postgresql://signalbox:${POSTGRES_PASSWORD:?set it in docker/.env to the output of openssl rand -hex 32}@postgres:5432/signalbox
    SIGNALBOX_SECRET: ${SIGNALBOX_SECRET:?set it in docker/.env to the output of openssl rand -hex 32}
    SIGNALBOX_PUBLIC_URL: ${SIGNALBOX_PUBLIC_URL:-http://127.0.0.1:3000}
    SIGNALBOX_ALLOW_NETWORKS: ${SIGNALBOX_ALLOW_NETWORKS:-}
    SIGNALBOX_ALLOW_CUSTOMER_NETWORKS: ${SIGNALBOX_ALLOW_CUSTOMER_NETWORKS:-}
    # In each of the two services. Unless it is set, it suits the machine.
    SIGNALBOX_PROCESSES:
  depends_on:
    postgres:
      condition: service_healthy

services:
  web:
    <<: *signalbox
    command: [start, --role, web, --host, 0.0.0.0]
    ports: ["127.0.0.1:3000:3000"]

  worker:
    <<: *signalbox
    command: [start, --role, worker, --host, 0.0.0.0]

  postgres:
    image: postgres:18
    restart: unless-stopped
    shm_size: 256mb
    command: -c max_connections=200 -c shared_buffers=256MB -c max_wal_size=4GB -c autovacuum_naptime=5s -c jit=off
    environment:
      POSTGRES_USER: signalbox
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    volumes: ["postgres:/var/lib/postgresql"]
    healthcheck:
      # Over TCP, because the server that first creates the database listens on its socket only.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, signalbox]
      interval: 2s
      retries: 30

volumes:
  postgres:
