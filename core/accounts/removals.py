"""A restore does not bring back a removed account, or a password link that was used or replaced."""

from core.accounts.models import Account, PasswordLink
from core.backup import removals

# This may remove the last administrator. `recover_access` then makes another.
removals.track_deletions(Account, "account", "Accounts removed again", "username", "created_at")
removals.track_secrets(PasswordLink, "password-link", "Password links ended again")
