from django import template

from recognition.models import Recognition
from recognition.videos.reading import clock

register = template.Library()
register.filter(clock)
register.filter(Recognition.stream_for)
