"""The HTTP API: one blueprint for each resource, with its schemas beside it."""
