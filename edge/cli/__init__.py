"""The command line: its options, batches of files, and the terminal."""
