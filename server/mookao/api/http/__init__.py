"""What all routes share: access, parsing, errors, idempotency and middleware."""
