"""XML and HTML: their parsers, and the text that a person would read in them."""
