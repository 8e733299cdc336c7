"""Stills, animations and layered documents. Each codec is imported on first use."""
