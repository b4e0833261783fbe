"""Durable work: declare it with `job` or `every`, and ask for it with `enqueue`."""
