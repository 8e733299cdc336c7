"""Writing into an output folder so that nothing is lost."""
