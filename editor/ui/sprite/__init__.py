"""The Sprite tab: one sprite, outlined live."""
