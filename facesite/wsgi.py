from django.core.wsgi import get_wsgi_application

from core.web.screening import screened

application = screened(get_wsgi_application())  # importing the package has configured the process
