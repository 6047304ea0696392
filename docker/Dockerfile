FROM node:24-bookworm-slim AS base
# Prisma's migration engine needs OpenSSL, and picks its build by it.
RUN apt-get update \
  && apt-get install -y --no-install-recommends ca-certificates openssl \
  && rm -rf /var/lib/apt/lists/*

FROM base AS build
WORKDIR /source
COPY package.json package-lock.json ./
COPY bin bin
RUN npm ci
COPY . .
# The image holds exactly the npm package, with the lockfile's versions of its dependencies.
RUN npm pack \
  && tar -xzf signalbox-*.tgz \
  && npm prune --omit=dev \
  && mv node_modules package/

FROM base
COPY --from=build /source/package /app
RUN ln -s /app/bin/signalbox.js /usr/local/bin/signalbox \
  && install -d -o node -g node -m 700 /data /app/.next/cache
ENV NODE_ENV=production SIGNALBOX_DATA_DIR=/data
USER node
WORKDIR /app
EXPOSE 3000
HEALTHCHECK --interval=10s --start-period=60s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:3000/readyz').then((answer) => process.exit(answer.ok ? 0 : 1))"]
ENTRYPOINT ["signalbox"]
CMD ["start", "--host", "0.0.0.0"]
