"""What a live connection can follow."""
