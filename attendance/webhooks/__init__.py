"""A released migration imports three names from here. The code itself is in `integrations.webhooks`."""
