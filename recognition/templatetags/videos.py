from django import template

from recognition.videos.reading import clock

register = template.Library()
register.filter(clock)
