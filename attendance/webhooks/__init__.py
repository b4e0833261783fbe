"""The paths by which the webhooks' released migration, which may never be edited, imports three names."""
