"""An exam: every student's bot plays the same secret deals against the same opponents."""
