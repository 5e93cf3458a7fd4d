"""`/v1/live`: one WebSocket for moves, turns, events and notices."""
