"""From text to tokens, words and numbered n-grams."""
