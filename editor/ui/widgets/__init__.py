"""Controls that every tab uses."""
