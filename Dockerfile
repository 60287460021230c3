# Builds the wheel with Rust and Node, then installs it where neither is needed.

FROM node:22-bookworm-slim AS node

FROM rust:1-bookworm AS build
COPY --from=node /usr/local/bin/ /usr/local/bin/
COPY --from=node /usr/local/lib/node_modules/ /usr/local/lib/node_modules/
RUN apt-get update && apt-get install --yes --no-install-recommends python3-venv
WORKDIR /source
COPY . .
RUN python3 -m venv /opt/prequel && /opt/prequel/bin/pip install --no-cache-dir .

FROM debian:bookworm-slim
# dpkg-source unpacks uploaded Debian source packages.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends ca-certificates dpkg-dev python3 \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 1000 --home-dir /var/lib/prequel --create-home prequel
COPY --from=build /opt/prequel /opt/prequel
ENV PATH=/opt/prequel/bin:$PATH
USER prequel
VOLUME /var/lib/prequel
EXPOSE 8000
HEALTHCHECK CMD ["python3", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/api/v1/health')"]
ENTRYPOINT ["prequel", "serve", "--host", "0.0.0.0"]
