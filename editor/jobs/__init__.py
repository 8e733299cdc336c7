"""Exports, batches and bakes, with their child processes and records."""
