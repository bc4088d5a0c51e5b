"""Runs: settings in, a snapshot per iteration out."""
