# One image for every role. Build it from the repository's root:
#   docker build -f docker/Dockerfile -t payloadbench .
FROM python:3.12-slim

# Optional runtimes, with commas between them: --build-arg RUNTIMES=jvm,go,ruby,rust
ARG RUNTIMES=""

ENV PAYLOADBENCH_HOME=/var/lib/payloadbench \
    PAYLOADBENCH_RUNTIMES=$RUNTIMES \
    PAYLOADBENCH_CACHE=/opt/payloadbench

# Ruby and its gems are the system's own.
RUN case "$RUNTIMES" in *ruby*) \
      apt-get update \
      && apt-get install --yes --no-install-recommends \
        ruby ruby-oj ruby-yajl ruby-msgpack ruby-google-protobuf \
      && rm -rf /var/lib/apt/lists/* ;; \
    esac

COPY requirements/runtime.txt /tmp/runtime.txt
RUN pip install --no-cache-dir --require-hashes --requirement /tmp/runtime.txt

# The toolchain and the builds belong to root, so that a running role cannot change them.
RUN --mount=type=bind,target=/source \
    pip install --no-cache-dir --no-deps --no-build-isolation /source \
    && payloadbench setup \
    && rm -rf "$PAYLOADBENCH_CACHE/downloads" "$PAYLOADBENCH_CACHE/workspace" "$PAYLOADBENCH_HOME"

RUN useradd --uid 10001 --create-home --home-dir "$PAYLOADBENCH_HOME" payloadbench \
    && install -d -o payloadbench -g payloadbench /var/lib/payloadbench-measure

USER 10001
WORKDIR /var/lib/payloadbench
EXPOSE 3000
ENTRYPOINT ["payloadbench"]
CMD ["up", "--host", "0.0.0.0"]
