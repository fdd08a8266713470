#!/bin/sh
# Hand the referee's reply to the mail system. In .forward:  "|/path/to/answer.sh /path/to/game.mn --from game@example.org"
# Whatever goes wrong, the status is 75, so that the mail system keeps the message and does not bounce it.
reply=$(mktemp) || exit 75
trap 'rm -f "$reply"' EXIT
"${NOMIC:-nomic}" answer "$@" >"$reply" || exit 75
if [ -s "$reply" ]; then
  "${SENDMAIL:-/usr/sbin/sendmail}" -oi -t <"$reply" || exit 75
fi
