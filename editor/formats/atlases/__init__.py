"""Packed atlases: their metadata, their pages, and sheets made from animations."""
