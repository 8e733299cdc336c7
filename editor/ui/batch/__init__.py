"""The Batch tab: a queue of files, exported together."""
