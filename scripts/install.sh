#!/usr/bin/env bash
# Builds crnn and installs it under PREFIX, with the libraries and fonts that it needs, so that the
# checkout can go. With a git URL it builds in a clone of that, which it then removes.
#
#   scripts/install.sh PREFIX [GIT_URL]
set -euo pipefail
if (($# < 1 || $# > 2)) || [[ $1 == -* ]]; then
  echo "usage: scripts/install.sh PREFIX [GIT_URL], as in: scripts/install.sh ~/.local" >&2
  exit 2
fi
destination="$(realpath -m -- "$1")"

if (($# == 2)); then
  # Not in /tmp, which may be too small for the packages.
  clone="$(mktemp -d /var/tmp/crnn-install.XXXXXX)"
  trap 'rm -rf "$clone"' EXIT
  git clone --quiet -- "$2" "$clone"
  "$clone/scripts/install.sh" "$destination"
  exit
fi

root="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)"
# shellcheck source=scripts/env/activate.sh
source "$root/scripts/env/activate.sh"
"$root/scripts/setup.sh"
activate "$(<"$root/build/variant")"
cmake --install "$root/build" --prefix "$destination" >"$root/build/install.log"
echo "Installed $destination/bin/crnn" >&2
