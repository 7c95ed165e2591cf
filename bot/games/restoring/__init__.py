"""Knowing that a registry is behind, and going on from it without deciding anything anew."""
