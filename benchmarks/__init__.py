"""Timings, run by `python -m benchmarks`. Each `bench_NAME.py` has a `run()` that yields rows."""
