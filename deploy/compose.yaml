# docker compose -f deploy/compose.yaml up --build, then open http://localhost:8080/polyplay/

x-live: &live
  build: ..
  command: polyplay serve --address 0.0.0.0 --prefix /polyplay --no-browser
  environment:
    HEALTH_PATH: /polyplay/health
  restart: unless-stopped
  init: true

services:
  live-1: *live
  live-2: *live

  # Writes the static site into the volume, then ends. A new volume belongs to root.
  export:
    build: ..
    user: root
    command: polyplay export site --live app -o /srv/polyplay
    healthcheck:
      disable: true
    volumes:
      - site:/srv

  nginx:
    image: nginxinc/nginx-unprivileged:1.28.0-alpine
    ports:
      - "8080:8080"
    volumes:
      - ./nginx.conf:/etc/nginx/conf.d/default.conf:ro
      - site:/srv:ro
    depends_on:
      export:
        condition: service_completed_successfully
      live-1:
        condition: service_healthy
      live-2:
        condition: service_healthy
    restart: unless-stopped

volumes:
  site:
