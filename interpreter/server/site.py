"""Where the server listens, and the names and links by which it is reached."""

from __future__ import annotations

import errno
import ipaddress
import os
import re
import socket

import ifaddr
import segno
from attrs import frozen

from rulelang.diagnostics import misuse

LOOPBACK, EVERYWHERE = "127.0.0.1", "0.0.0.0"
_OWN_NAMES = ("localhost", LOOPBACK, "::1")
# Containers, virtual machines and tunnels have addresses that a phone in the room cannot reach.
_VIRTUAL = re.compile(
    r"^(docker|br-|veth|virbr|vmnet|vbox|bridge|u?tun|tap|wg|zt)|virtual|vmware|vpn|tailscale", re.IGNORECASE
)


@frozen
class Site:
    port: int
    own: str = LOOPBACK  # The address for a browser on this computer.
    shared: tuple[str, ...] = ()  # Those for other devices, the likeliest first.

    @property
    def names(self) -> frozenset[str]:
        """What a request may give as its `Host`."""
        return frozenset(name.lower() for name in (*_OWN_NAMES, self.own, *self.shared))

    def host_link(self, token: str) -> str:
        return f"{self._address(self.own)}#host={token}"

    def seat_link(self, token: str) -> str:
        """A token goes after the `#`, which a browser puts in no request and so in no log."""
        return f"{self._address(self.shared[0] if self.shared else self.own)}#seat={token}"

    def code(self, token: str) -> str | None:
        """A seat's link as a QR code, if another device could follow it."""
        if not self.shared:
            return None
        return str(segno.make_qr(self.seat_link(token), error="m").svg_data_uri(light="#fff", omitsize=True))

    def _address(self, name: str) -> str:
        return f"http://[{name}]:{self.port}/" if ":" in name else f"http://{name}:{self.port}/"


def lan_addresses() -> tuple[str, ...]:
    """This computer's addresses, read from its adapters: nothing is sent anywhere."""
    ranked = []
    for adapter in ifaddr.get_adapters():
        for each in adapter.ips:
            if isinstance(each.ip, str):
                address = ipaddress.IPv4Address(each.ip)
                if not (address.is_loopback or address.is_link_local or address.is_unspecified):
                    virtual = bool(_VIRTUAL.search(adapter.nice_name))
                    at_home = each.ip.startswith("192.168.")
                    ranked.append((virtual, not address.is_private, not at_home, each.ip))
    return tuple(dict.fromkeys(rank[-1] for rank in sorted(ranked)))


def site_of(host: str, bound: str, port: int) -> Site:
    """`host` is what the user asked for, and `bound` is the address that it came to."""
    address = ipaddress.ip_address(bound)
    if address.is_unspecified:
        return Site(port, LOOPBACK, lan_addresses())
    return Site(port, host, () if address.is_loopback else tuple(dict.fromkeys((host, bound))))


def listen(host: str, port: int) -> tuple[socket.socket, Site]:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        both = host == "::" and socket.has_dualstack_ipv6()
        listener = socket.create_server((host, port), family=family, dualstack_ipv6=both)
    except (OSError, ValueError, TypeError) as failure:
        number = getattr(failure, "errno", None)
        if number == errno.EADDRINUSE:
            raise misuse(f"port {port} is in use: stop what uses it, or give another `--port`") from None
        cause = os.strerror(number) if number and number > 0 else "that is not an address of this computer"
        raise misuse(f"cannot listen on `{host}`, port {port}: {cause}") from None
    # asyncio does this only for sockets that it can tell are TCP. Without it, an update can wait 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener, site_of(host, *listener.getsockname()[:2])
