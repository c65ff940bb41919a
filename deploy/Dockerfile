# From the repository's root: docker build -f deploy/Dockerfile -t wrapsmith .
FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm pack

FROM node:22-bookworm-slim
# With --build-arg BROWSER=chromium, pipes can load pages in a browser. They also need --allow-browser.
ARG BROWSER=
RUN if [ -n "$BROWSER" ]; then \
      apt-get update && apt-get install -y --no-install-recommends "$BROWSER" && rm -rf /var/lib/apt/lists/*; \
    fi
RUN --mount=from=build,source=/source,target=/source \
    npm install --global /source/wrapsmith-*.tgz && npm cache clean --force && install -d -o node -g node /pipes
USER node
WORKDIR /pipes
VOLUME /pipes
EXPOSE 4780
HEALTHCHECK CMD ["node", "-e", "fetch('http://127.0.0.1:4780/health').then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["wrapsmith"]
CMD ["serve", "--host", "0.0.0.0"]
