"""What the operating system is asked for: processes, and files that are written whole."""
