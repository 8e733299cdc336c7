"""The controls around the view."""
