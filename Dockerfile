# docs/install.md tells how to run this image.

FROM docker.io/library/node:22-bookworm-slim AS xterm
COPY crates/web/assets.sh crates/web/package.json crates/web/package-lock.json /src/
RUN /src/assets.sh /out

FROM docker.io/library/rust:1.95-slim-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo install --locked --path . --root /out

FROM docker.io/library/debian:bookworm-slim
RUN groupadd --gid 2323 doorsrv \
    && useradd --uid 2323 --gid doorsrv --home-dir /var/lib/doorsrv --no-create-home doorsrv \
    && install -d -o doorsrv -g doorsrv -m 2770 /var/lib/doorsrv
COPY --from=xterm /out /usr/share/doorsrv/web
COPY --from=build /out/bin/doorsrv /usr/bin/doorsrv
COPY LICENSE /usr/share/doc/doorsrv/LICENSE

# A published port cannot reach the usual 127.0.0.1.
ENV DOORSRV_HOME=/var/lib/doorsrv DOORSRV_LISTEN=0.0.0.0:2323
USER 2323:2323
VOLUME /var/lib/doorsrv
EXPOSE 2323 2222 8023
ENTRYPOINT ["doorsrv"]
CMD ["serve"]
