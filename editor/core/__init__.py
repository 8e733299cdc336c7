"""Parameter declarations, colours, errors and limits."""
