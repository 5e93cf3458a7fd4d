"""What `mookao tournament` and `mookao club` share."""
