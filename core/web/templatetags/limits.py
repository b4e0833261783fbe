from django import template
from django.utils.translation import gettext as _

from vision.images import MAX_BYTES

register = template.Library()


@register.simple_tag
def image_limit() -> str:
    return _("A picture can have up to %d MB.") % (MAX_BYTES // 2**20)
