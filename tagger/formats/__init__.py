"""Reading and writing text and corpora, a block at a time. One module a format."""
