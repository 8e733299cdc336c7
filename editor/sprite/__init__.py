"""Frames, sheets and atlases, and outlining a whole sprite."""
