import gc

from django.core.wsgi import get_wsgi_application
from django.urls import reverse

from core.web.screening import screened

application = screened(get_wsgi_application())  # importing the package has configured the process

# Load every view, and then exempt all loaded objects from garbage collection. Otherwise each full collection
# during a large report would walk through all the libraries' objects.
reverse("home")
gc.freeze()
