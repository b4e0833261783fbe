"""Withdrawal, erasure, retention and a person's export, across all the other apps."""
