# Any image will do that has Node.js 24, npm and a user called "node".
ARG BASE=node:24-bookworm-slim

FROM ${BASE} AS build
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
# The image holds exactly the npm package, with the lockfile's versions of its dependencies. "--omit=dev" would keep
# Next.js and the prisma command, because other libraries name them as optional peers.
RUN npm pack \
  && tar -xzf signalbox-*.tgz \
  && npm pkg delete devDependencies \
  && npm prune --ignore-scripts \
  && mv node_modules package/

FROM ${BASE}
COPY --from=build /source/package /app
RUN ln -s /app/bin/signalbox.js /usr/local/bin/signalbox \
  && install -d -o node -g node -m 700 /data
ENV NODE_ENV=production SIGNALBOX_DATA_DIR=/data
USER node
WORKDIR /app
EXPOSE 3000
HEALTHCHECK --interval=10s --start-period=60s \
  CMD ["node", "-e", "fetch('http://127.0.0.1:3000/readyz').then((answer) => process.exit(answer.ok ? 0 : 1))"]
ENTRYPOINT ["signalbox"]
CMD ["start", "--host", "0.0.0.0"]
