"""Turns the document into pictures, off the UI thread."""
