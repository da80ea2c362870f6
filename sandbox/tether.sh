#!/bin/sh
# Runs a command, and kills its process group when standard input closes. The kernel closes that pipe however the
# parent ends, kill -9 included. The caller must start this as the leader of a new process group.
exec 3<&0 </dev/null
(
  while read -r _ <&3; do :; done
  kill -s KILL -- "-$$"
) >/dev/null 2>&1 &
exec "$@" 3<&-
