"""The site's own certificate authority, and the server certificate that it signs.

The authority can vouch only for private addresses and this server's own names. A device that trusts it
therefore cannot be shown a forged internet site, even by someone who has taken its key.
"""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address, ip_network
from pathlib import Path

from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.x509.oid import ExtendedKeyUsageOID, NameOID
from django.utils import timezone

AUTHORITY_FILE, SERVER_FILE = "authority.pem", "server.pem"
AUTHORITY_LIFETIME = timedelta(days=20 * 365)
# Apple's limit is 825 days. A device that only passed the warning is warned again after each renewal.
SERVER_LIFETIME = timedelta(days=800)
RENEW_BEFORE = timedelta(days=30)
CLOCK_ERROR = timedelta(days=2)
EARLIEST = datetime(2026, 1, 1, tzinfo=UTC)  # some computers start in the past until they learn the time
PRIVATE_NETWORKS = [
    ip_network(network) for network in ("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "127.0.0.0/8")
]


@dataclass(frozen=True)
class Identity:
    key: ec.EllipticCurvePrivateKey
    certificate: x509.Certificate

    @classmethod
    def read(cls, path: Path) -> "Identity | None":
        """None for a file that is missing or damaged: either way a new one is made."""
        try:
            pem = path.read_bytes()
            key = serialization.load_pem_private_key(pem, None)
            assert isinstance(key, ec.EllipticCurvePrivateKey)
            return cls(key, x509.load_pem_x509_certificate(pem))
        except (FileNotFoundError, ValueError):
            return None

    def write(self, path: Path) -> None:
        pem = serialization.Encoding.PEM
        key = self.key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
        draft = path.with_suffix(".new")
        draft.write_bytes(key + self.certificate.public_bytes(pem))
        draft.replace(path)

    @property
    def der(self) -> bytes:
        return self.certificate.public_bytes(serialization.Encoding.DER)

    @property
    def fingerprint(self) -> str:
        return self.certificate.fingerprint(hashes.SHA256()).hex(" ").upper()


@dataclass(frozen=True)
class Renewal:
    authority: Identity
    server: bool
    replaced_authority: bool  # devices must trust the new one
    left_out: list[str]  # hosts that the authority cannot vouch for


def renew(folder: Path, hosts: Sequence[str], replace_authority: bool = False) -> Renewal:
    """See that the folder holds a current certificate for these names and addresses.

    Every kiosk trusts the authority, so one that can be read is replaced only when that is asked for.
    """
    folder.mkdir(mode=0o700, exist_ok=True)
    wanted = {host: _name(host) for host in ("localhost", *hosts)}
    existed = (folder / AUTHORITY_FILE).exists() or (folder / SERVER_FILE).exists()
    authority = kept = None if replace_authority else Identity.read(folder / AUTHORITY_FILE)
    if not authority:
        authority = _new_authority(list(wanted.values()))
        authority.write(folder / AUTHORITY_FILE)
    names = [name for name in wanted.values() if _may_sign(authority, name)]
    server = Identity.read(folder / SERVER_FILE)
    current = server is not None and _is_in_date(server) and _serves(server, authority, names)
    if not current:
        _new_server(authority, names).write(folder / SERVER_FILE)
    left_out = [host for host, name in wanted.items() if name not in names]
    return Renewal(authority, not current, existed and not kept, left_out)


def _is_in_date(server: Identity) -> bool:
    now, dates = timezone.now(), server.certificate
    return now < EARLIEST or dates.not_valid_before_utc < now < dates.not_valid_after_utc - RENEW_BEFORE


def _name(host: str) -> x509.GeneralName:
    try:
        return x509.IPAddress(ip_address(host))
    except ValueError:
        return x509.DNSName(host.encode("idna").decode())


def _constraint(name: x509.GeneralName) -> x509.GeneralName:
    if isinstance(name, x509.DNSName):
        return name
    private = (network for network in PRIVATE_NETWORKS if name.value in network)
    return x509.IPAddress(next(private, ip_network(name.value)))


def _may_sign(authority: Identity, name: x509.GeneralName) -> bool:
    constraints = authority.certificate.extensions.get_extension_for_class(x509.NameConstraints).value
    return _constraint(name) in (constraints.permitted_subtrees or [])


def _serves(server: Identity, authority: Identity, names: list[x509.GeneralName]) -> bool:
    covered = server.certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    return server.certificate.issuer == authority.certificate.subject and set(names) <= set(covered)


def _new_authority(names: list[x509.GeneralName]) -> Identity:
    # Without a constraint on DNS names, or on IP addresses, the authority could sign any of them. So it
    # always has both.
    permitted = [x509.DNSName("localhost"), *map(x509.IPAddress, PRIVATE_NETWORKS), *map(_constraint, names)]
    return _issue(
        f"Facesite local authority {secrets.token_hex(3)}",
        AUTHORITY_LIFETIME,
        None,
        x509.BasicConstraints(ca=True, path_length=0),
        x509.NameConstraints(list(dict.fromkeys(permitted)), None),
    )


def _new_server(authority: Identity, names: list[x509.GeneralName]) -> Identity:
    return _issue(
        "Facesite server",
        SERVER_LIFETIME,
        authority,
        x509.BasicConstraints(ca=False, path_length=None),
        x509.SubjectAlternativeName(names),
    )


def _issue(title: str, lifetime: timedelta, issuer: Identity | None, *limits: x509.ExtensionType) -> Identity:
    key = ec.generate_private_key(ec.SECP256R1())
    signer = issuer.key if issuer else key
    subject = x509.Name([x509.NameAttribute(NameOID.COMMON_NAME, title)])
    usage = x509.KeyUsage(
        digital_signature=True,
        key_cert_sign=issuer is None,
        crl_sign=issuer is None,
        content_commitment=False,
        key_encipherment=False,
        data_encipherment=False,
        key_agreement=False,
        encipher_only=False,
        decipher_only=False,
    )
    builder = x509.CertificateBuilder(
        issuer_name=issuer.certificate.subject if issuer else subject,
        subject_name=subject,
        public_key=key.public_key(),
        serial_number=x509.random_serial_number(),
    )
    now = max(timezone.now(), EARLIEST)
    # An authority is never renewed, so it must hold even if it was made while the clock was ahead.
    builder = builder.not_valid_before(now - CLOCK_ERROR if issuer else EARLIEST).not_valid_after(
        now + lifetime
    )
    for extension in (
        *limits,
        usage,
        x509.ExtendedKeyUsage([ExtendedKeyUsageOID.SERVER_AUTH]),
        x509.SubjectKeyIdentifier.from_public_key(key.public_key()),
        x509.AuthorityKeyIdentifier.from_issuer_public_key(signer.public_key()),
    ):
        critical = isinstance(extension, x509.BasicConstraints | x509.NameConstraints | x509.KeyUsage)
        builder = builder.add_extension(extension, critical)
    return Identity(key, builder.sign(signer, hashes.SHA256()))
