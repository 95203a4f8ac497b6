#!/bin/sh
# Ends a door whose doorsrv has died. Standard input gives the door's process group, and closes
# when doorsrv is gone. Each pair of arguments is a signal and the seconds that it has to work.

# A service manager signals every process that a dead service has left, and this must go last.
trap '' HUP INT TERM

read -r group || exit
read -r _

while [ $# -ge 2 ]; do
    kill -s "$1" -- "-$group" || exit
    kill -s CONT -- "-$group"
    seconds=$2
    while [ "$seconds" -gt 0 ]; do
        sleep 1
        kill -s 0 -- "-$group" || exit
        seconds=$((seconds - 1))
    done
    shift 2
done
