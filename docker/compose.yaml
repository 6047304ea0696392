name: signalbox

x-signalbox: &signalbox
  build:
    context: ..
    dockerfile: docker/Dockerfile
  init: true
  restart: unless-stopped
  # A stop waits only for the calls under way. The longest is four requests of 300 s each: for an OAuth2 token, the
  # call, and both again after a 401. The last minute is for committing the results.
  stop_grace_period: 21m
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  # Every variable in docker/.env reaches Signalbox.
  env_file: [{ path: .env, required: false }]
  environment:
    # These three suit the services and ports below, whatever docker/.env says.
    PORT: 3000
    SIGNALBOX_DATA_DIR: /data
    DATABASE_URL: postgresql://signalbox:${POSTGRES_PASSWORD:?set it in docker/.env to the output of openssl rand -hex 32}@postgres:5432/signalbox
    # These can also come from the shell, which wins.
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
