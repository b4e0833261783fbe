"""Handing a message to the site's SMTP server, and saying why that failed."""

import smtplib
import ssl
from contextlib import suppress
from email.utils import formataddr

from django.core.mail import EmailMessage
from django.core.mail.backends.smtp import EmailBackend

from core.address_guard import RefusedAddress, permitted_addresses
from core.models import Site
from core.tokens import TOKEN_PATTERN
from integrations.mail.models import MailSettings, Problem, Security

TIMEOUT_SECONDS = 10
CLOSING = 421  # the server is going away, whatever it was asked


class NotSent(Exception):
    def __init__(self, problem: Problem, reply: str = "", alone: bool = False) -> None:
        self.problem, self.reply = problem, reply
        self.alone = alone  # only this message failed, so others may still get through

    @property
    def is_temporary(self) -> bool:
        return self.problem in (Problem.BUSY, Problem.UNREACHABLE)


class Connection:
    """Opens with its first message. Use it with `closing`."""

    def __init__(self, config: MailSettings) -> None:
        self._config = config
        self._backend = EmailBackend(
            host=config.host,
            port=config.port,
            username=config.username,
            password=config.password,
            use_tls=config.security == Security.STARTTLS,
            use_ssl=config.security == Security.TLS,
            timeout=TIMEOUT_SECONDS,
        )

    def send(self, address: str, subject: str, body: str) -> None:
        sender = formataddr((_one_line(Site.load().name), self._config.sender))
        headers = {"Auto-Submitted": "auto-generated"}
        message = EmailMessage(_one_line(subject), body, sender, [address], headers=headers)
        try:
            self._open()
            self._backend.send_messages([message])
        except smtplib.SMTPRecipientsRefused as error:
            [(code, words)] = error.recipients.values()
            raise self._refusal(code, words, alone=code != CLOSING) from None
        except smtplib.SMTPAuthenticationError as error:  # without its words, which may quote what was sent
            raise NotSent(Problem.LOGIN if error.smtp_code >= 500 else Problem.BUSY) from None
        except smtplib.SMTPResponseException as error:
            alone = isinstance(error, smtplib.SMTPDataError) and error.smtp_code != CLOSING
            raise self._refusal(error.smtp_code, error.smtp_error, alone) from None
        except smtplib.SMTPServerDisconnected:
            raise NotSent(Problem.UNREACHABLE) from None
        except smtplib.SMTPException:
            raise NotSent(Problem.UNSUPPORTED) from None
        except ssl.SSLError:
            raise NotSent(Problem.ENCRYPTION) from None
        except OSError:
            raise NotSent(Problem.UNREACHABLE) from None
        except ValueError:
            raise NotSent(Problem.NO_ADDRESS, alone=True) from None

    def close(self) -> None:
        with suppress(OSError):  # what was accepted stays accepted
            self._backend.close()

    def _open(self) -> None:
        if self._backend.connection:
            return
        if not self._config.host:
            raise NotSent(Problem.SWITCHED_OFF)
        try:
            permitted_addresses(self._config.host, self._config.port)
        except RefusedAddress:
            raise NotSent(Problem.FORBIDDEN) from None
        self._backend.open()

    def _refusal(self, code: int, words: bytes | str, alone: bool) -> NotSent:
        text = words.decode(errors="replace") if isinstance(words, bytes) else words
        if password := self._config.password:
            text = text.replace(password, "[secret]")
        reply = _one_line(f"{code} {TOKEN_PATTERN.sub('[secret]', text)}")[:200]
        return NotSent(Problem.BUSY if 400 <= code < 500 else Problem.REFUSED, reply, alone)


def _one_line(text: str) -> str:
    return " ".join(text.replace("\0", " ").split())
