"""Many files at once: find them, plan their outputs, and export them on all cores."""
