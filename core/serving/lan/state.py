"""The address that devices were given, and what has changed since, until an operator has dealt with it.

It describes this computer and not the site, so it is in the data folder and not in the database.
"""

import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings
from django.utils.translation import gettext as _

if TYPE_CHECKING:
    from core.serving.lan.network import Network

network: "Network | None" = None  # only in a process that was started with --lan


@dataclass(frozen=True)
class Place:
    url: str = ""
    earlier_url: str = ""
    new_authority: bool = False
    left_out: list[str] = field(default_factory=list)  # hosts that the authority cannot vouch for
    accepted: list[str] = field(default_factory=list)  # those of them that an operator has seen

    def moved_to(self, urls: list[str], new_authority: bool, left_out: list[str]) -> "Place":
        """The state after a look at the network.

        The address in use is kept for as long as it is in `urls`.
        """
        place = replace(self, new_authority=self.new_authority or new_authority, left_out=left_out)
        if not urls or self.url in urls:
            return place
        earlier = self.earlier_url or self.url
        if earlier in urls:
            return replace(place, url=earlier, earlier_url="")
        return replace(place, url=urls[0], earlier_url=earlier)

    def warnings(self) -> list[str]:
        moved = _(
            "The server's address has changed from %(earlier_url)s to %(url)s. Pair each kiosk again and "
            "send new enrollment links, or reserve the old address for this computer in your router."
        )
        renewed = _("The site has a new certificate authority. Each kiosk must trust it again.")
        uncovered = _(
            "The site's certificate cannot cover %s, so browsers warn there. See the page /address."
        )
        hosts = [host for host in self.left_out if host not in self.accepted]
        return [
            *([moved % asdict(self)] if self.earlier_url else []),
            *([renewed] if self.new_authority else []),
            *([uncovered % ", ".join(hosts)] if hosts else []),
        ]


def folder() -> Path:
    return settings.DATA_DIR / "lan"


def load() -> Place:
    try:
        return Place(**json.loads((folder() / "place.json").read_bytes()))
    except (FileNotFoundError, ValueError):
        return Place()


def save(place: Place) -> None:
    (draft := folder() / "place.new").write_text(json.dumps(asdict(place)))
    draft.replace(folder() / "place.json")
