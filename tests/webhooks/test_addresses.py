"""The guard alone, with a fake resolver. Nothing here opens a connection or looks a name up."""

import asyncio

import pytest

from mookao.service.webhooks.addresses import Refused, Target, checked_addresses, read_url

PUBLIC = ["93.184.215.14", "172.32.0.1", "100.128.0.1", "2606:4700::1111", "64:ff9b::5db8:d70e"]
NOT_PUBLIC = {
    "loopback": "127.0.0.1 127.255.255.254 ::1",
    "private": "10.0.0.1 172.16.0.1 172.31.255.255 192.168.1.1 fc00::1 fd12:3456::1 fec0::1",
    "link-local": "169.254.0.1 169.254.169.254 fe80::1",
    "carrier-grade NAT": "100.64.0.1 100.127.255.255",
    "this network": "0.0.0.1 0.255.255.255",
    "reserved": "240.0.0.1 255.255.255.255 198.18.0.1 192.0.0.192 192.88.99.1 168.63.129.16 100::1 4000::1",
    "documentation": "192.0.2.1 198.51.100.1 203.0.113.1 2001:db8::1 3fff::1",
    "IPv4-mapped": "::ffff:127.0.0.1 ::ffff:a00:1 0:0:0:0:0:ffff:192.168.0.1",
    "IPv4-compatible and -translated": "::127.0.0.1 ::a00:1 ::ffff:0:10.0.0.1",
    "NAT64": "64:ff9b::127.0.0.1 64:ff9b::a00:1 64:ff9b:1::a00:1",
    "6to4, Teredo and ISATAP": "2002:7f00:1:: 2001:0:5db8:d70e::80ff:fffe 2606:4700::5efe:10.0.0.1",
}
NEVER = [
    "0.0.0.0",
    "::",
    "::ffff:0.0.0.0",
    "224.0.0.1",
    "239.1.2.3",
    "ff02::1",
    "ff0e::1",
    "::ffff:224.0.0.1",
]


def check(url, answers=(), allow_private=False):
    async def resolve(host):
        return answers

    return asyncio.run(checked_addresses(read_url(url, allow_private), resolve, allow_private))


def url_of(address):
    return f"https://[{address}]/" if ":" in address else f"https://{address}/"


@pytest.mark.parametrize("address", PUBLIC)
def test_a_public_address_passes(address):
    assert check(url_of(address)) == check("https://bot.example/", [address]) == [address]


@pytest.mark.parametrize("kind", NOT_PUBLIC)
def test_any_other_address_needs_the_operators_leave(kind):
    for address in NOT_PUBLIC[kind].split():
        with pytest.raises(Refused, match="not public"):
            read_url(url_of(address), allow_private=False)
        with pytest.raises(Refused, match="not public"):
            check("https://bot.example/", [address])
        assert len(check("https://bot.example/", [address], allow_private=True)) == 1


@pytest.mark.parametrize("address", [*NEVER, "not an address"])
def test_what_is_not_one_machine_is_always_refused(address):
    with pytest.raises(Refused, match="one machine"):
        check("https://bot.example/", [address], allow_private=True)


@pytest.mark.parametrize("answers", [[PUBLIC[0], "10.0.0.1"], ["::1", *PUBLIC], [PUBLIC[0], "fe80::1%eth0"]])
def test_one_private_address_spoils_the_whole_answer(answers):
    with pytest.raises(Refused, match="not public"):
        check("https://bot.example/", answers)


def test_every_address_of_an_answer_is_kept_in_order():
    assert check("https://bot.example/", [*PUBLIC, PUBLIC[0]]) == PUBLIC


@pytest.mark.parametrize(
    "host",
    [
        *["127.1", "2130706433", "0x7f000001", "0x7f.0.0.1", "0177.0.0.1", "127.0.0.01", "127.0.0.1.", "0"],
        *[
            "１２７.０.０.１",
            "127。0。0。1",
            "①②⑦.0.0.1",
            "%31%32%37.0.0.1",
            "[fe80::1%25eth0]",
            "[::1",
            "[v1.x]y",
        ],
        *["localhost", "LOCALHOST", "localhost.", "bot.localhost", "ｌocalhost"],
        *["bot.example@127.0.0.1", "127.0.0.1\\@bot.example", "127.0.0.1 .bot.example", "127.0.0.1\t.x"],
    ],
)
def test_an_odd_spelling_is_refused_before_any_look_up(host):
    with pytest.raises(Refused):
        read_url(f"http://{host}/", allow_private=False)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("ftp://bot.example/", "Must start with"),
        ("bot.example/hook", "Must start with"),
        ("https:///hook", "Must start with"),
        ("https://ala:secret@bot.example/", "user name or password"),
        ("https://bot.example:0/", "port"),
        ("https://bot.example:65536/", "port"),
        ("https://bot..example/", "valid name"),
        (f"https://{'a' * 64}.example/", "valid name"),
        ("https://bot.example/\r\nHost: other", "control characters"),
        ("https://bot.example/\ud800", "control characters"),
        (f"https://bot.example/{'a' * 2000}", "at most 2000"),
    ],
)
def test_a_malformed_url_is_refused_by_its_cause(url, cause):
    with pytest.raises(Refused, match=cause):
        read_url(url, allow_private=True)


@pytest.mark.parametrize(
    ("url", "target", "host_header"),
    [
        ("HTTPS://Bot.Example", Target(True, "bot.example", 443, "/"), "bot.example"),
        ("http://my_bot:443/a?b=%20&c#d", Target(False, "my_bot", 443, "/a?b=%20&c"), "my_bot:443"),
        (
            "https://żółw.example/ż",
            Target(True, "xn--w-uga1v8h.example", 443, "/%C5%BC"),
            "xn--w-uga1v8h.example",
        ),
        ("http://[2606:4700::1]:81/", Target(False, "2606:4700::1", 81, "/"), "[2606:4700::1]:81"),
    ],
)
def test_a_url_is_read_as_a_browser_would(url, target, host_header):
    assert read_url(url, allow_private=False) == target
    assert target.host_header == host_header
