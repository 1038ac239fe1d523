"""Open a table in the browser, where friends play on their own phones.

It prints the host's link, which leads to the lobby and the workshop. The lobby gives each player a link
of their own. Every move is saved: start the same command again, and the games and links still work.

example: rulelang serve deal my.rules --lan
"""

from __future__ import annotations

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from interpreter.cli._common import (
    add_language,
    add_rules,
    load_rules,
    need_folder,
    report,
    say,
    settings,
    whole,
)
from rulelang.diagnostics import listing, plural

if TYPE_CHECKING:
    from interpreter.server.running import Server

_PORT = 8642


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_rules(parser)
    add_language(parser)
    parser.add_argument(
        "--port",
        type=whole(0, 65535),
        default=_PORT,
        metavar="N",
        help=f"{_PORT} by default; 0 takes a free one",
    )
    reach = parser.add_mutually_exclusive_group()
    reach.add_argument("--lan", action="store_true", help="let phones on the same network in, with QR codes")
    reach.add_argument("--host", metavar="ADDRESS", help="listen on this address of the computer")
    parser.add_argument("--saves", type=Path, metavar="DIR", help="keep the tables in this folder")
    parser.add_argument("--no-browser", action="store_true", help="do not open the host's link in a browser")


def run(args: argparse.Namespace) -> int:
    from interpreter.server.languages import Languages
    from interpreter.server.running import Server
    from interpreter.server.site import EVERYWHERE, LOOPBACK

    if args.saves:
        need_folder("--saves", args.saves)
    rules = load_rules(args, warn=False)
    report(rules.warnings)
    languages = Languages(rules, args.lang)
    host = args.host or (EVERYWHERE if args.lan else LOOPBACK)
    server = Server(
        args.rules, settings(args), host=host, port=args.port, saves=args.saves, languages=languages
    )
    _announce(server, rules.title, args.lan)
    if sys.stdout.isatty() and not args.no_browser:
        _open_browser(server.host_link)
    server.run()
    return 0


def _announce(server: Server, title: str, lan: bool) -> None:
    site, waiting = server.site, [entry for entry in server.room.entries.values() if not entry.plan.over]
    say(f"Serving {title}. This link is the host's, so keep it to yourself:\n\n    {server.host_link}\n")
    if site.shared:
        say(f"The players' links and QR codes lead to {site.shared[0]}, port {site.port}.")
        if lan and site.shared[1:]:
            say(f"If phones cannot reach that, use `--host` with {listing(site.shared[1:], 'or')}.")
    elif lan:
        say("This computer is on no network, so no phone can join. Connect it, and start again.")
    else:
        say("Only this computer can join. To let phones on the same network in, add `--lan`.")
    if waiting:
        say(f"{plural(len(waiting), 'unfinished game')} can go on, with the old links.")
    say(f"Every move is saved in {server.room.store.folder}. Ctrl-C stops the server.")
    sys.stdout.flush()


def _open_browser(link: str) -> None:
    import os
    import threading
    import webbrowser

    # Without a screen, `webbrowser` would start a text browser over the server's own terminal.
    if sys.platform in ("win32", "darwin") or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY"}:
        threading.Thread(target=webbrowser.open, args=(link,), daemon=True).start()
