"""From a picture of writing to its possible texts with their probabilities. Knows no sheet."""
