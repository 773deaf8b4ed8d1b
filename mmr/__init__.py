"""The place for maximal marginal relevance (Xie and Liu 2008). No such summarizer ships yet."""
