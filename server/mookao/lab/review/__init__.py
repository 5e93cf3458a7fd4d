"""Says what each move of a saved game cost, from what its seat knew."""
