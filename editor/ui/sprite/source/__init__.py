"""Controls for what a file is made of: its key, grid, layers, frames and atlas pages."""
