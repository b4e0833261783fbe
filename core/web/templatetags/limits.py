from django import template
from django.utils.translation import gettext as _

from core.web.limits import VIDEO_BODY_BYTES
from vision.images import MAX_BYTES

register = template.Library()


@register.simple_tag
def image_limit() -> str:
    return _("A picture can have up to %d MB.") % (MAX_BYTES // 2**20)


@register.simple_tag
def video_limit() -> str:
    return _("A video can have up to %d MB.") % (VIDEO_BODY_BYTES // 2**20)
