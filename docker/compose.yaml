# From the top of the repository: docker compose -f docker/compose.yaml up --build -d
# Settings go in docker/mookao.env, one MOOKAO_NAME=value a line.
name: mookao

x-mookao: &mookao
  build:
    context: ..
    dockerfile: docker/Dockerfile
  env_file:
    - path: mookao.env
      required: false
  environment:
    REDIS_URL: redis://redis:6379
    MOOKAO_DATABASE_URL: postgresql://mookao@postgres/mookao # for another, change it here
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_healthy
  init: true
  restart: unless-stopped
  stop_grace_period: 15s
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  ulimits:
    nofile: 16384

services:
  web:
    <<: *mookao
    command: [web]
    ports: ["${MOOKAO_PUBLISH:-8000}:8000"]

  worker:
    <<: *mookao
    command: [worker]
    healthcheck:
      disable: true # the image's check asks a web process

  # It has no password, so its port is not published.
  redis:
    image: redis:7-alpine
    command: [redis-server, --appendonly, "yes", --appendfsync, always, --maxmemory-policy, noeviction]
    volumes: [redis:/data]
    restart: unless-stopped
    healthcheck:
      test: [CMD-SHELL, redis-cli ping | grep -q PONG]
      interval: 2s
      start_period: 5m # a large file takes a while to load

  # Nor has this one. A later major version can't open this volume: move to one by backup and restore.
  postgres:
    image: postgres:17-alpine
    environment:
      POSTGRES_USER: mookao
      POSTGRES_HOST_AUTH_METHOD: trust
    volumes: [postgres:/var/lib/postgresql/data]
    restart: unless-stopped
    healthcheck:
      # Over TCP, since the server that makes the database at the first start listens only on its socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=mookao]
      interval: 2s
      start_period: 5m

volumes:
  postgres:
  redis:
