"""Decides where a webhook may be sent. It does no I/O: the function that looks names up is passed in."""

import re
from collections.abc import Awaitable, Callable, Sequence
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from typing import NamedTuple
from urllib.parse import quote, urlsplit

import idna

MAX_URL_LENGTH = 2000

Address = IPv4Address | IPv6Address
Resolver = Callable[[str], Awaitable[Sequence[str]]]

_PORTS = {"http": 80, "https": 443}
_HOST_NAME = re.compile(r"([a-z0-9_-]{1,63}\.)*[a-z0-9_-]{1,63}\.?")
_IN_BRACKETS = re.compile(r"\[[0-9a-fA-F.]*:[0-9a-fA-F:.]*\](:[0-9]*)?")
# Resolvers read 127.1, 0x7f000001 and 0177.0.0.1 as addresses, and not all in the same way.
_ENDS_IN_A_NUMBER = re.compile(r"(.*\.)?([0-9]+|0x[0-9a-f]*)\.?")

_GLOBAL_IPV6 = ip_network("2000::/3")
_CARRY_IPV4 = (ip_network("::ffff:0:0/96"), ip_network("64:ff9b::/96"))  # mapped, and NAT64
_ISATAP = (b"\x00\x00\x5e\xfe", b"\x02\x00\x5e\xfe")
# What `is_global` lets through, in some Python versions or in all.
_NOT_PUBLIC = (
    ip_network("168.63.129.16/32"),  # Azure's host agent
    ip_network("192.0.0.0/24"),  # protocol assignments
    ip_network("192.88.99.0/24"),  # 6to4 relays
    ip_network("2001::/23"),  # protocol assignments, Teredo among them
    ip_network("2002::/16"),  # 6to4
    ip_network("3fff::/20"),  # documentation
)


class Refused(ValueError):
    """A webhook may not be sent to this URL. The message is for the webhook's owner."""


class Target(NamedTuple):
    is_tls: bool
    host: str  # in ASCII, and without an IPv6 address's brackets
    port: int
    path: str  # with the query, as it goes in a request

    @property
    def host_header(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port == _PORTS["https" if self.is_tls else "http"] else f"{host}:{self.port}"


def read_url(url: str, allow_private: bool) -> Target:
    """Parses a webhook's URL, and refuses what can be judged without looking its name up."""
    if len(url) > MAX_URL_LENGTH:
        raise Refused(f"Must be at most {MAX_URL_LENGTH} characters.")
    if not url.isprintable() or " " in url or "\\" in url:
        raise Refused("Must have no spaces, backslashes or control characters.")
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        raise Refused("Its host or its port is not valid.") from None
    if parts.scheme not in _PORTS or not parts.hostname:
        raise Refused("Must start with https:// or http:// and a host.")
    if "@" in parts.netloc:
        raise Refused("Must have no user name or password. Check each delivery's signature instead.")
    if port == 0:
        raise Refused("Its port must be from 1 to 65535.")
    if ("[" in parts.netloc or "]" in parts.netloc) and not _IN_BRACKETS.fullmatch(parts.netloc):
        raise Refused("Only an IPv6 address goes in brackets.")
    host = _read_host(parts.hostname)
    if address := _as_address(host):
        _check(address, allow_private)
    elif f".{host.rstrip('.')}".endswith(".localhost"):
        _check(IPv4Address("127.0.0.1"), allow_private)
    path = (parts.path or "/") + (f"?{parts.query}" if parts.query else "")
    return Target(
        parts.scheme == "https", host, port or _PORTS[parts.scheme], quote(path, "%/?:@!$&'()*+,;=[]")
    )


async def checked_addresses(target: Target, resolve: Resolver, allow_private: bool) -> list[str]:
    """Connect to these, never to the name, whose next answer may differ. One bad address spoils them all."""
    answers = [target.host] if _as_address(target.host) else await resolve(target.host)
    addresses = [_as_address(answer) for answer in answers]
    for address in addresses:
        _check(address, allow_private)
    return list(dict.fromkeys(map(str, addresses)))


def _read_host(host: str) -> str:
    try:
        host = host if host.isascii() else idna.encode(host, uts46=True).decode()
    except UnicodeError:
        raise Refused("Its host is not a valid name.") from None
    if "%" not in host and _as_address(host):
        return host
    if len(host) > 253 or not _HOST_NAME.fullmatch(host):
        raise Refused("Its host is not a valid name.")
    if _ENDS_IN_A_NUMBER.fullmatch(host):
        raise Refused("An IPv4 address must be written as four plain numbers.")
    return host


def _as_address(text: str) -> Address | None:
    try:
        return ip_address(text)
    except ValueError:
        return None


def _check(address: Address | None, allow_private: bool) -> None:
    if address and any(address in network for network in _CARRY_IPV4):
        address = IPv4Address(address.packed[12:])
    if address is None or address.is_multicast or address.is_unspecified:
        raise Refused("Its address is not that of one machine.")
    if not (allow_private or _is_public(address)):
        raise Refused("Its address is not public. The operator can set MOOKAO_WEBHOOKS_ALLOW_PRIVATE=1.")


def _is_public(address: Address) -> bool:
    if address.version == 6 and (address not in _GLOBAL_IPV6 or address.packed[8:12] in _ISATAP):
        return False
    return address.is_global and not any(address in network for network in _NOT_PUBLIC)
