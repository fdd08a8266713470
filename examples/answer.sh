#!/bin/sh
# Hand the referee's reply to the mail system. In .forward:  "|/path/to/answer.sh /path/to/game.mn --from game@example.org"
reply=$(mktemp) || exit 75
trap 'rm -f "$reply"' EXIT
"${NOMIC:-nomic}" answer "$@" >"$reply"
status=$?
if [ "$status" -eq 0 ] && [ -s "$reply" ]; then
  "${SENDMAIL:-/usr/sbin/sendmail}" -oi -t <"$reply" || status=75
fi
exit "$status"
