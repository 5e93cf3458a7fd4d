"""The client's methods: one for each route, named after its operationId."""
