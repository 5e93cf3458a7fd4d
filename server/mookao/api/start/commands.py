"""The commands that `/start` shows, for each shell."""

import re
import shlex

from mookao.service.kit.making import Kit

SHELLS = {"sh": "Linux, macOS", "powershell": "Windows (PowerShell)"}

# Each command names the virtual environment. So it works in a new terminal too, and under Windows' default
# policy, which forbids the script that would activate one.
_STEPS = {
    "install": "{python} -m venv .venv\n{bin}pip install {lab}",
    "starter": "{fetch}",
    "offline": "{bin}mookao arena bot.py random --games 100\n{bin}mookao compare bot.py greedy",
    "token": "{sign_in}",
    "hand_in": "{bin}mookao-bot submit bot.py",
    "register": "{bin}mookao-bot bot.py --url {url} --register Gosia --against greedy --games 3",
    "sdk": "{bin}pip install {sdk}",
}


def commands(url: str, kit: Kit) -> dict[str, dict[str, str]]:
    """Returns them by step, and then by shell."""
    files = {"lab": kit.lab, "sdk": kit.sdk, "starter": kit.starters["python"]}
    addresses = {"url": url} | {what: f"{url}/kit/{file.name}" for what, file in files.items()}
    words = {"sh": _for_sh(addresses), "powershell": _for_powershell(addresses)}
    return {step: {shell: text.format(**words[shell]) for shell in SHELLS} for step, text in _STEPS.items()}


def _for_sh(addresses: dict[str, str]) -> dict[str, str]:
    quoted = {what: shlex.quote(address) for what, address in addresses.items()}
    return quoted | {
        "python": "python3",
        "bin": ".venv/bin/",
        "fetch": f"test -e bot.py || curl -fsSO {quoted['starter']}",
        "sign_in": f"export MOOKAO_URL={quoted['url']}\nexport MOOKAO_TOKEN=YOUR_TOKEN",
    }


def _for_powershell(addresses: dict[str, str]) -> dict[str, str]:
    # PowerShell takes typographic quotes for plain ones.
    quoted = {what: "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", text) + "'" for what, text in addresses.items()}
    return quoted | {
        "python": "py",
        "bin": ".venv\\Scripts\\",
        "fetch": f"if (-not (Test-Path bot.py)) {{ curl.exe -fsSO {quoted['starter']} }}",
        "sign_in": f"$env:MOOKAO_URL = {quoted['url']}\n$env:MOOKAO_TOKEN = 'YOUR_TOKEN'",
    }
