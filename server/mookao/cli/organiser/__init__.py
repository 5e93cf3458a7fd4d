"""What `mookao tournament`, `club` and `ladder` share."""
