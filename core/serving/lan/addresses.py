"""This computer's addresses, read from its interfaces. Nothing is looked up or connected to."""

import re
import socket
from ipaddress import IPv4Address

import ifaddr

# Containers, virtual machines and tunnels, through which a phone on the Wi-Fi reaches nothing.
VIRTUAL = re.compile(
    r"docker|br-|veth|virbr|vmnet|vbox|lxc|lxd|cni|podman|bridge\d|u?tun|tap|wg|tailscale|zt|.*(virtual|vmware)",
    re.IGNORECASE,
)


def own_addresses() -> list[str]:
    """IPv4 addresses that other devices may reach, the likeliest first."""
    found = [
        (bool(VIRTUAL.match(adapter.nice_name)), IPv4Address(ip.ip))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if ip.is_IPv4
    ]
    usable = [(virtual, ip) for virtual, ip in found if not (ip.is_loopback or ip.is_link_local)]
    addresses = [ip for virtual, ip in usable if not virtual] or [ip for _, ip in usable]
    return [str(ip) for ip in sorted(addresses, key=lambda ip: ip.is_global)]


def own_name() -> str:
    """The name under which, with `.local` added, most networks find this computer."""
    return re.sub(r"[^a-z0-9]+", "-", socket.gethostname().lower().partition(".")[0]).strip("-") or "facesite"
