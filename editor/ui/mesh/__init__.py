"""The mesh tab: rim-lit models that light up under the pointer."""
