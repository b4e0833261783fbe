"""Measuring and fitting the methods on labelled faces. No Django."""
