"""The archive of sheets: what is stored of each, and every change to it."""
