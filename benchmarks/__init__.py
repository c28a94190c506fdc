"""Speed and memory, apart from the tests. They need a Unix system; docs/figures.md holds the results."""
