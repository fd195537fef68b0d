"""Runs seedscan beside its peers; `benches/compare` is the way in."""
