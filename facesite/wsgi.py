import gc

from django.core.wsgi import get_wsgi_application
from django.urls import reverse

from core.web.screening import screened

application = screened(get_wsgi_application())  # importing the package has configured the process

# Loads every view, then sets all that is loaded aside. Each full collection of garbage during a large report
# would otherwise walk through the libraries' objects.
reverse("home")
gc.freeze()
