"""The data folder and the database's life: preparing, upgrading and syncing it."""
