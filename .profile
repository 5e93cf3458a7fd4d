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
