#!/bin/sh
# Stands in for ssh: whatever host is named, the command runs on this machine.
shift
exec sh -c "$*"
