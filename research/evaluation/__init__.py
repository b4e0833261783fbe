"""Experiments that measure the serving code on labelled faces."""
