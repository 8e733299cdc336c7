"""Ways out for the result: a file, the clipboard, a drag."""
