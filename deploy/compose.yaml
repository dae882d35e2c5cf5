# Two replicas of the hub behind a proxy that ends TLS, and their database. See docs/hub.md.
# Set these in deploy/.env: HUB_HOST, HUB_PASSPHRASE, DATABASE_PASSWORD and POSTGRES_PASSWORD,
# and for sign-in OIDC_ISSUER, OIDC_CLIENT_ID and OIDC_SECRET.
name: writ

x-hub: &hub
  image: writ-hub
  pull_policy: never
  command:
    - serve
    - --listen=:8080
    - --behind-proxy
    - --url=https://${HUB_HOST:?the name at which machines and people reach the hub}
    - --metrics-listen=:9090
    - --drain=3s
    - --oidc-issuer=${OIDC_ISSUER:-}
    - --oidc-client-id=${OIDC_CLIENT_ID:-}
  environment:
    WRIT_HUB_DATABASE: postgres://writ@database/writ?sslmode=disable
    PGPASSWORD: ${DATABASE_PASSWORD:?the password of the database's owner}
    WRIT_HUB_PASSPHRASE: ${HUB_PASSPHRASE:?protects the hub's root, and cannot be changed or recovered}
    WRIT_HUB_OIDC_SECRET: ${OIDC_SECRET:-}
  networks: [front, back]
  depends_on: [database]
  restart: unless-stopped
  stop_grace_period: 30s
  read_only: true
  volumes: [/tmp] # the console prepares a package here before it is downloaded
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  hub-1:
    <<: *hub
    build: {context: .., dockerfile: deploy/Dockerfile}
  hub-2: *hub

  proxy:
    image: caddy:2
    environment:
      HUB_HOST: ${HUB_HOST}
    ports: ["80:80", "443:443"]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    networks: [front]
    restart: unless-stopped

  database:
    image: postgres:17
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?the superuser's password, which the hub never has}
      DATABASE_PASSWORD: ${DATABASE_PASSWORD}
    volumes:
      - ./owner.sql:/docker-entrypoint-initdb.d/owner.sql:ro
      - database:/var/lib/postgresql/data
    networks: [back]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1]
      interval: 5s
    restart: unless-stopped

networks:
  front:
  back:
    internal: true

volumes:
  certificates:
  database:
