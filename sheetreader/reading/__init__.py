"""From pictures of cells to readings with probabilities."""
