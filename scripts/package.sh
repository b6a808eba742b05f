#!/usr/bin/env bash
# Builds an archive of what scripts/install.sh installs, which runs wherever it is unpacked, and
# prints its path. Arguments go to setup.sh.
#
#   scripts/package.sh [cpu|cuda12|cuda13]
set -euo pipefail
root="$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd -P)"
# shellcheck source=scripts/env/activate.sh
source "$root/scripts/env/activate.sh"

"$root/scripts/setup.sh" "$@"
variant="$(<"$root/build/variant")"
activate "$variant"
name="$("$root/build/bin/crnn" --version | tr ' ' -)-$variant-$(uname -m)"
stage="$(mktemp -d "$root/build/package.XXXXXX")"
trap 'rm -rf "$stage"' EXIT
cmake --install "$root/build" --prefix "$stage/$name" >"$root/build/install.log"
tar --use-compress-program='gzip -1' -cf "$stage/archive" -C "$stage" "$name"
mv "$stage/archive" "$root/build/$name.tar.gz"
echo "$root/build/$name.tar.gz"
