"""The site itself: settings, server, jobs, access rules and health."""
