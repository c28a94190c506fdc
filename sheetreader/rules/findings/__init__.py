"""From those probabilities to what is shown, stated and asked."""
