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
  depends_on:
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

volumes:
  redis:
