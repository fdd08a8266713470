"""Keep secrets out of the log. Flask and waitress both quote a request's path when something goes badly wrong."""

import logging
import re

from nomic.web.links import Links


class WithoutSecrets(logging.Formatter):
    """It goes over the whole entry, traceback and all. A link that is mistyped or out of date is hidden too."""

    def __init__(self, links: Links) -> None:
        super().__init__()
        self._links = links

    def format(self, record: logging.LogRecord) -> str:
        text = re.sub(r"/(at|member|speaker)/+[\w-]{16,}", r"/\1/SECRET", super().format(record))
        for secret in self._links.secrets():
            text = text.replace(secret, "SECRET")
        return text
