"""The routes of tournaments. `routes` has the finished blueprint."""
