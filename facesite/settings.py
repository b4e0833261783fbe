"""Django's settings. Importing them writes nothing, and needs no database."""

from datetime import timedelta
from pathlib import Path

from csp.constants import NONE, SELF
from django.utils.functional import SimpleLazyObject
from django.utils.module_loading import import_string

from facesite import environment

DATA_DIR = environment.data_dir()
MODELS_DIR = environment.folder("FACESITE_MODELS_DIR")
FIXED_TIME_ZONE = environment.time_zone()
REDIS_URL = environment.redis_url()
RATE_LIMIT = environment.count("FACESITE_RATE_LIMIT")  # requests a minute for each API key
_public = environment.public_url()
PUBLIC_URL = f"{_public.scheme}://{_public.netloc}" if _public else ""

# A wheel carries the pages inside the package; a checkout has them beside it.
_package = Path(__file__).resolve().parent
PAGES_DIR = _package if (_package / "templates").is_dir() else _package.parent

OWN_APPS = [
    "core",
    "core.web",
    "core.clock",
    "core.jobs",
    "core.once",
    "core.serving",
    "core.accounts",
    "core.api",
    "core.backup",
    "core.serving.lan",
    "enrollment",
    "enrollment.guided",
    "enrollment.importing",
    "recognition",
    "recognition.lab",
    "attendance",
    "devices",
    "attendance.my_hours",
    "devices.kiosks",
    "devices.cameras",
    "integrations.compreface",
    "integrations.webhooks",
    "integrations.mqtt",
    "integrations.mail",
    "privacy",
]
INSTALLED_APPS = [
    *OWN_APPS,
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.sessions",
    "django.contrib.messages",
    "django.contrib.staticfiles",
    "django.forms",
    "axes",
    "django_filters",
    "rest_framework",
    "drf_spectacular",
    "drf_spectacular_sidecar",
]
MIDDLEWARE = [
    "core.web.reach.middleware",
    "django.middleware.security.SecurityMiddleware",
    "whitenoise.middleware.WhiteNoiseMiddleware",
    "csp.middleware.CSPMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "core.web.languages.LanguageMiddleware",
    "integrations.compreface.middleware.CompreFaceMiddleware",
    "core.web.middleware.GuardMiddleware",
    "core.serving.overflow.middleware",
    "core.once.middleware.OnceMiddleware",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "django.contrib.auth.middleware.LoginRequiredMiddleware",  # first: the next one reads the whole upload
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "core.web.middleware.TimeZoneMiddleware",
    "axes.middleware.AxesMiddleware",
]
ROOT_URLCONF = "facesite.urls"
WSGI_APPLICATION = "facesite.wsgi.application"

DATABASES = {"default": environment.database(DATA_DIR / "facesite.sqlite3")}
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

# The key is in the database, so that every process of a site shares it with no setting and no shared disk.
SECRET_KEY = SimpleLazyObject(lambda: import_string("core.models.Site").load().signing_key)

HTTPS = PUBLIC_URL.startswith("https:")
ALLOWED_HOSTS = ["*"]  # core.web.reach checks the host, since the names of a site on --lan change as it runs
SITE_HOSTS = ["localhost", "127.0.0.1", "[::1]", *([_public.hostname] if _public else [])]
CSRF_TRUSTED_ORIGINS = [PUBLIC_URL] if PUBLIC_URL else []
CSRF_COOKIE_HTTPONLY = True
CSRF_FAILURE_VIEW = "core.web.errors.csrf_failure"
SESSION_ENGINE = "core.accounts.sessions"
SESSION_COOKIE_NAME = "facesite_session"
CSRF_COOKIE_NAME = "facesite_csrf"
SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = SECURE_SSL_REDIRECT = HTTPS
SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https") if HTTPS else None
SECURE_REDIRECT_EXEMPT = ["^healthz$"]
SECURE_HSTS_SECONDS = 365 * 24 * 3600 if HTTPS else 0
SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = HTTPS
CONTENT_SECURITY_POLICY = {
    "DIRECTIVES": {
        "default-src": [SELF],
        "img-src": [SELF, "blob:", "data:"],
        "media-src": [SELF, "blob:"],
        "object-src": [NONE],
        "base-uri": [NONE],
        "form-action": [SELF],
        "frame-ancestors": [NONE],
    }
}

# Uploads stay in memory, so that no frame reaches the disk. GuardMiddleware bounds their size.
FILE_UPLOAD_HANDLERS = [
    "core.web.screening.PartScreen",
    "django.core.files.uploadhandler.MemoryFileUploadHandler",
]
FILE_UPLOAD_MAX_MEMORY_SIZE = 2**31
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000

AUTH_USER_MODEL = "accounts.Account"
AUTHENTICATION_BACKENDS = ["axes.backends.AxesStandaloneBackend", "django.contrib.auth.backends.ModelBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("UserAttributeSimilarity", "MinimumLength", "CommonPassword", "NumericPassword")
]
# By account and address together: behind a proxy, or on a shared network, everyone has the same address.
AXES_LOCKOUT_PARAMETERS = [["username", "ip_address"]]
AXES_FAILURE_LIMIT = 5
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_DISABLE_ACCESS_LOG = True
# It stores the fields of a failed try, except "password" and these.
AXES_SENSITIVE_PARAMETERS = [
    *("username", "ip_address", "csrfmiddlewaretoken"),
    *("old_password", "new_password1", "new_password2"),
]
AXES_USERNAME_CALLABLE = "core.accounts.logins.name_in_request"
AXES_LOCKOUT_CALLABLE = "core.accounts.logins.locked_out"
LOGIN_URL = "login"
LOGIN_REDIRECT_URL = "home"
LOGOUT_REDIRECT_URL = "login"
MESSAGE_STORAGE = "django.contrib.messages.storage.cookie.CookieStorage"  # messages hold names

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [PAGES_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.template.context_processors.request",
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "facesite.navigation.context",
            ],
            "builtins": [
                "django.templatetags.i18n",
                "django.templatetags.static",
                "core.web.templatetags.languages",
                "core.web.templatetags.tables",
            ],
        },
    },
    {
        "BACKEND": "django.template.backends.jinja2.Jinja2",
        "DIRS": [PAGES_DIR / "templates" / "jinja2"],
    },
]
FORM_RENDERER = "core.web.forms.Renderer"
STATIC_URL = "/static/"
STATICFILES_DIRS = [PAGES_DIR / "static"]
WHITENOISE_USE_FINDERS = True
WHITENOISE_MAX_AGE = 0  # names carry no hash, so browsers must revalidate to see an upgrade

LANGUAGE_CODE = "en"
LOCALE_PATHS = [_package / "locale", DATA_DIR / "locale"]
LANGUAGES = environment.languages(LOCALE_PATHS)
# The others have only what enrolled people see. A site's own translation is taken to be whole.
OFFICE_LANGUAGES = ["es", *dict(environment.languages([DATA_DIR / "locale"]))]
FORMAT_MODULE_PATH = "facesite.formats"
TIME_ZONE = "UTC"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": ["core.api.access.KeyAuthentication"],
    "DEFAULT_PERMISSION_CLASSES": ["core.api.access.HasScope"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_PAGINATION_CLASS": "core.api.paging.Pagination",
    "DEFAULT_FILTER_BACKENDS": ["core.api.filters.FilterBackend"],
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "EXCEPTION_HANDLER": "core.api.errors.handle",
    "UNAUTHENTICATED_USER": None,
}
SPECTACULAR_SETTINGS = {
    "TITLE": "Facesite",
    "DESCRIPTION": "Press Authorize and give an API key. Calls made from this page change the real site.",
    "OAS_VERSION": "3.1.0",
    "SCHEMA_PATH_PREFIX": "/api/v1",
    "COMPONENT_SPLIT_REQUEST": True,
    "POSTPROCESSING_HOOKS": [],
    "ENABLE_DJANGO_DEPLOY_CHECK": False,  # a test checks the document
}

CELERY_BROKER_URL = REDIS_URL or "memory://localhost"
CELERY_BROKER_TRANSPORT_OPTIONS = (
    # Messages need no redelivery, and Celery's worker can crash while it arranges that with a dead Redis.
    {"socket_timeout": 2, "socket_connect_timeout": 1, "max_retries": 0, "ack_emulation": False}
    if REDIS_URL
    else {"polling_interval": 0.02}
)
CELERY_BROKER_CONNECTION_MAX_RETRIES = None
CELERY_BROKER_CONNECTION_RETRY_ON_STARTUP = True
CELERY_BEAT_SCHEDULER = "celery.beat:Scheduler"  # the default keeps a file
CELERY_TASK_IGNORE_RESULT = True
CELERY_WORKER_ENABLE_REMOTE_CONTROL = False
CELERY_WORKER_HIJACK_ROOT_LOGGER = False

# Photos that arrive one by one within this many seconds of each other are reviewed and trained together.
SETTLE_SECONDS = 0.4

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {
        "plain": {"()": "core.serving.logs.Formatter", "fmt": "%(asctime)s %(levelname)s %(message)s"}
    },
    "handlers": {"console": {"class": "logging.StreamHandler", "formatter": "plain"}},
    "root": {"handlers": ["console"], "level": "WARNING"},
    "loggers": {
        "django": {"handlers": [], "level": "ERROR"},
        "django.security.DisallowedHost": {"level": "CRITICAL"},  # its page says what to do
        "axes": {"level": "ERROR"},
    },
}
