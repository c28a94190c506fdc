"""The web page: thin routes over the archive."""
