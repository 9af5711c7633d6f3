# From the repository's root:
#   docker build --file demos/arena-server/deploy/Dockerfile --tag arena-server .
FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --release --locked --package arena-server

FROM debian:bookworm-slim
COPY --from=build /source/target/release/arena-server /usr/local/bin/
USER 65534:65534
ENV ENGINE_LOG=info
EXPOSE 7777/udp 7777/tcp
# With no shell in between, SIGTERM reaches the server.
ENTRYPOINT ["arena-server"]
