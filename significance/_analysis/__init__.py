"""Scores in, a result out. Nothing here opens a file."""
