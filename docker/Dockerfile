# From the top of the repository: docker build -f docker/Dockerfile -t mookao .

FROM python:3.13-slim AS build
WORKDIR /source
COPY pyproject.toml README.md LICENSE ./
COPY server server
COPY sdk/examples sdk/examples
COPY sdk/mookao_sdk sdk/mookao_sdk
RUN python -m venv --without-pip /opt/mookao \
    && python -m pip --python /opt/mookao/bin/python install --no-cache-dir ".[postgres]"

FROM python:3.13-slim
# With no REDIS_URL, `mookao serve` runs this Redis for itself, and keeps it and a SQLite file in /data.
RUN apt-get update \
    && apt-get install -y --no-install-recommends redis-server \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --uid 10001 --user-group --home-dir /data mookao \
    && install -d -o mookao -g mookao -m 700 /data
COPY --from=build /opt/mookao /opt/mookao
COPY docker/healthcheck.py /opt/mookao/healthcheck.py
ENV PATH=/opt/mookao/bin:$PATH PYTHONUNBUFFERED=1 MOOKAO_HOST=0.0.0.0 MOOKAO_DATA_DIR=/data
USER 10001:10001
WORKDIR /data
EXPOSE 8000
HEALTHCHECK --interval=10s --timeout=6s --start-period=30s CMD ["python", "/opt/mookao/healthcheck.py"]
ENTRYPOINT ["mookao"]
CMD ["serve"]
