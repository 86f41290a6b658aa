"""Repeat the findings of the paper, and sweep parameters over recordings."""
