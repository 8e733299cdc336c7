"""The command line: arguments in, jobs out."""
