"""The lexicalised second-order HMM: its counts, its tables, its lattice and its file."""
