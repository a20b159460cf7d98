# A team's Payloadbench. The passwords have no defaults: see docs/operating.md.
name: payloadbench

x-role: &role
  image: payloadbench:local
  pull_policy: never
  init: true
  restart: unless-stopped
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-settings: &settings
  DATABASE_URL: postgresql://payloadbench:${POSTGRES_PASSWORD:?set it in docker/.env}@postgres:5432/payloadbench
  REDIS_URL: redis://:${REDIS_PASSWORD:?set it in docker/.env}@redis:6379/0
  PAYLOADBENCH_PUBLIC_URL: ${PAYLOADBENCH_PUBLIC_URL:?set it in docker/.env}
  PAYLOADBENCH_LOG_FORMAT: json

# Any other PAYLOADBENCH_ setting can go in settings.env.
x-more-settings: &more-settings
  - path: settings.env
    required: false

x-after-migrations: &after-migrations
  migrate:
    condition: service_completed_successfully
  redis:
    condition: service_healthy

services:
  postgres:
    image: postgres:18
    restart: unless-stopped
    shm_size: 256m
    environment:
      POSTGRES_USER: payloadbench
      POSTGRES_DB: payloadbench
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in docker/.env}
    volumes:
      - database:/var/lib/postgresql
    healthcheck:
      # Over TCP, since the server that sets up a new volume answers only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, payloadbench]
      interval: 10s
      retries: 12

  # Redis needs no volume: Postgres knows what work is waiting.
  redis:
    image: redis:8
    restart: unless-stopped
    command: [redis-server, --save, "", --requirepass, "${REDIS_PASSWORD:?set it in docker/.env}"]
    environment:
      REDISCLI_AUTH: ${REDIS_PASSWORD:?set it in docker/.env}
    healthcheck:
      test: [CMD, redis-cli, -e, -p, "6379", ping]
      interval: 10s

  migrate:
    <<: *role
    build:
      context: ..
      dockerfile: docker/Dockerfile
      args:
        RUNTIMES: ${PAYLOADBENCH_RUNTIMES:-}
    restart: "no"
    command: [migrate]
    environment: *settings
    depends_on:
      postgres:
        condition: service_healthy

  api:
    <<: *role
    command: [api, --host, 0.0.0.0, --port, "8000"]
    environment: *settings
    env_file: *more-settings
    depends_on: *after-migrations
    healthcheck:
      # Not /health, which also fails for want of a worker.
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/api/v1/openapi.json')"]
      start_period: 1m

  web:
    <<: *role
    command: [web, --host, 0.0.0.0, --port, "3000"]
    environment:
      PAYLOADBENCH_API_URL: http://api:8000
    ports:
      - ${PAYLOADBENCH_LISTEN:-3000}:3000
    depends_on:
      api:
        condition: service_healthy
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:3000/')"]
      start_period: 1m

  worker:
    <<: *role
    command: [worker]
    environment:
      <<: *settings
      # Workers on one machine take turns to measure, or they would spoil each other's timings.
      PAYLOADBENCH_MEASURE_LOCK: /var/lib/payloadbench-measure/lock
    env_file: *more-settings
    volumes:
      - measure-lock:/var/lib/payloadbench-measure
    depends_on: *after-migrations
    healthcheck:
      test: [CMD, payloadbench, worker, --check]
      # Seldom, since each check takes processor time from the measurements.
      interval: 5m
      start_period: 1m

volumes:
  database:
  measure-lock:
