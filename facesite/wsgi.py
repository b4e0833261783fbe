from django.core.wsgi import get_wsgi_application

from facesite import process

process.configure()
application = get_wsgi_application()
