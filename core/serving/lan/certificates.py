"""The site's own certificate authority, and the server certificate that it signs.

The authority can vouch only for private addresses and this server's own names. A device that trusts it
therefore cannot be shown a forged internet site, even by someone who has taken its key.
"""

import secrets
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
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

    def lasts(self, time: timedelta) -> bool:
        """One that is not valid yet counts: some computers start in the past until they learn the time."""
        return timezone.now() + time < self.certificate.not_valid_after_utc


@dataclass(frozen=True)
class Renewal:
    authority: Identity
    server: bool
    replaced_authority: bool  # devices must trust the new one


def renew(folder: Path, hosts: Sequence[str]) -> Renewal:
    """See that the folder holds a current certificate for these names and addresses."""
    folder.mkdir(mode=0o700, exist_ok=True)
    names = [_name(host) for host in dict.fromkeys(hosts)]
    existed = (folder / AUTHORITY_FILE).exists()
    authority = Identity.read(folder / AUTHORITY_FILE)
    new_authority = False
    if not (authority and authority.lasts(RENEW_BEFORE) and _may_sign(authority, names)):
        authority, new_authority = _new_authority(names), True
        authority.write(folder / AUTHORITY_FILE)
    server = Identity.read(folder / SERVER_FILE)
    current = server is not None and server.lasts(RENEW_BEFORE) and _serves(server, authority, names)
    if not current:
        _new_server(authority, names).write(folder / SERVER_FILE)
    return Renewal(authority, server=not current, replaced_authority=new_authority and existed)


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


def _may_sign(authority: Identity, names: list[x509.GeneralName]) -> bool:
    constraints = authority.certificate.extensions.get_extension_for_class(x509.NameConstraints).value
    return set(map(_constraint, names)) <= set(constraints.permitted_subtrees or [])


def _serves(server: Identity, authority: Identity, names: list[x509.GeneralName]) -> bool:
    covered = server.certificate.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    return server.certificate.issuer == authority.certificate.subject and set(names) <= set(covered)


def _new_authority(names: list[x509.GeneralName]) -> Identity:
    # A kind of name with no constraint would be unlimited, so there is always one of each kind.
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
    builder = builder.not_valid_before(timezone.now() - CLOCK_ERROR).not_valid_after(
        timezone.now() + lifetime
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
