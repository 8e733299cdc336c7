"""The panel that edits a sprite style, and the presets."""
