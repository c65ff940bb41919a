# A server, two workers and PostgreSQL. Put PIPES (the folder) and POSTGRES_PASSWORD into .env beside this file, and the
# variables of the pipes into pipes.env. The folder must be writable by the user 1000.
name: wrapsmith

x-wrapsmith: &wrapsmith
  build: { context: .., dockerfile: deploy/Dockerfile }
  init: true
  restart: unless-stopped
  # Deliveries under way are given time to finish.
  stop_grace_period: 45s
  env_file: [{ path: pipes.env, required: false }]
  environment:
    WRAPSMITH_DATABASE: postgres://wrapsmith@database:5432/wrapsmith
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
  volumes:
    - ${PIPES:?Set it in .env}:/pipes
  depends_on:
    database: { condition: service_healthy }

services:
  server:
    <<: *wrapsmith
    ports: ['127.0.0.1:4780:4780']

  worker:
    <<: *wrapsmith
    command: [worker, .]
    deploy: { replicas: 2 }
    healthcheck: { disable: true }

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: wrapsmith
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets up a new database answers on the socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, wrapsmith]
      interval: 5s
      retries: 20

volumes:
  database:
