"""The pages for withdrawal, erasure, retention and the audit."""
