"""Items and links, resolving, search, embeddings: one SQLite file, refreshed by stat."""
