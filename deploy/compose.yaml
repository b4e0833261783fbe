# Two web processes and a worker, on PostgreSQL and Redis. Put deploy/nginx.conf in front of them.
name: facesite

x-facesite: &facesite
  build: ..
  restart: unless-stopped
  environment:
    FACESITE_URL: ${FACESITE_URL:?the public address, like https://door.example.org}
    FACESITE_DATABASE_URL: postgres://facesite:${POSTGRES_PASSWORD:?letters and digits}@postgres/facesite
    FACESITE_REDIS_URL: redis://redis:6379/0
  volumes: ["backups:/backups"] # name it under Settings > Backups; any other folder goes with its container
  depends_on:
    postgres: { condition: service_healthy }
    redis: { condition: service_started }

services:
  web1:
    <<: *facesite
    ports: ["127.0.0.1:8001:8000"]
  web2:
    <<: *facesite
    ports: ["127.0.0.1:8002:8000"]
  worker:
    <<: *facesite
    command: celery -A facesite worker --concurrency 2
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: facesite
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    command: postgres -c max_connections=300
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U facesite
      interval: 2s
      retries: 30
  redis:
    image: redis:7
    restart: unless-stopped
    command: redis-server --save "" # it carries only nudges, so it needs no disk

volumes:
  backups:
  database:
