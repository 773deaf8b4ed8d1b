"""Branch and bound over subsets: the best extracts of a few utterances, under any objective."""
