"""The numpy kernels. They see a tile as one flat run of pixels, `stride` to a row."""
