"""Running text to tokens and sentences, and tokens to the spellings that a model looks up."""
