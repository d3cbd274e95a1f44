"""Where a listening server can be opened, from this machine and from others."""

from ipaddress import ip_address

import ifaddr

# Adapters for containers, virtual machines and VPNs, which friends in the room cannot reach.
VIRTUAL = ("br-", "bridge", "docker", "tailscale", "tun", "utun", "vbox", "veth", "virbr", "wg")


def url(address: str, port: int) -> str:
    host = f"[{address}]" if ":" in address else address
    return f"http://{host}" if port == 80 else f"http://{host}:{port}"


def for_host(address: str, port: int) -> str:
    return url("127.0.0.1" if ip_address(address).is_unspecified else address, port)


def for_friends(address: str, port: int) -> list[str]:
    """The likeliest first, and none if only this machine can connect."""
    if ip_address(address).is_loopback:
        return []
    if not ip_address(address).is_unspecified:
        return [url(address, port)]
    ranked = sorted(
        (adapter.name.startswith(VIRTUAL), not own.ip.startswith("192.168."), own.ip)
        for adapter in ifaddr.get_adapters()
        for own in adapter.ips
        if isinstance(own.ip, str) and not own.ip.startswith(("127.", "169.254."))
    )
    return [url(ip, port) for *_, ip in ranked]
