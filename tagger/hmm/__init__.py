"""The general discrete HMM and the Baum-Welch loop. Nothing here knows about words."""
