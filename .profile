# Heroku runs this before every dyno's command. A config var of the same name wins.

# Its router is the one proxy between a client and the dyno.
export MOOKAO_TRUSTED_PROXIES="${MOOKAO_TRUSTED_PROXIES:-1}"

# Its Key-Value Store has a self-signed certificate and few connections, and it may change REDIS_URL at any time.
case "${REDIS_URL:-}" in
  *\?*) ;;
  rediss://*)
    export MOOKAO_REDIS_URL="${MOOKAO_REDIS_URL:-$REDIS_URL?ssl_cert_reqs=none&max_connections=${REDIS_CONNECTIONS:-8}}"
    ;;
esac

# Heroku Postgres, which may change DATABASE_URL at any time too.
export MOOKAO_DATABASE_URL="${MOOKAO_DATABASE_URL:-${DATABASE_URL:-}}"

# Its buildpack sets WEB_CONCURRENCY by itself, up to 17. That many processes would use up the store's connections.
if [ -n "${WEB_CONCURRENCY_SET_BY:-}" ]; then
  export MOOKAO_WORKERS="${MOOKAO_WORKERS:-1}"
fi
