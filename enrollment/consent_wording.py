from django.utils.translation import gettext_lazy as _

DEFAULT_CONSENT_WORDING = _(
    "I agree that pictures of my face, and measurements made from them, are stored on this site's own server "
    "to recognise me when I check in. I can withdraw at any time: my face is then removed, and I can check "
    "in with a PIN."
)
