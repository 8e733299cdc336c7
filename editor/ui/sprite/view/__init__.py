"""The panes that show the original and the result."""
