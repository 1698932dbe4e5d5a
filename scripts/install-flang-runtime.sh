#!/bin/sh
# Puts Flang's runtime for another of Debian's architectures beside this machine's: install-flang-runtime.sh arm64
# Its package cannot be installed with this machine's own, so only the one library is taken from it. Run this as root.
set -eu
architecture=$1
case $architecture in
  arm64) triple=aarch64-unknown-linux-gnu ;;
  amd64) triple=x86_64-pc-linux-gnu ;;
  *) echo "the architecture must be arm64 or amd64" >&2 && exit 2 ;;
esac
library=usr/lib/llvm-22/lib/clang/22/lib/$triple/libflang_rt.runtime.a
[ ! -e "/$library" ] || exit 0

# The lists of packages go in a folder of their own, so that the system's architectures stay as they are.
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
mkdir -p lists/partial cache/archives/partial
touch status
apt() {
  apt-get -qq -o "APT::Architecture=$architecture" -o "APT::Architectures::=$architecture" -o APT::Sandbox::User=root \
    -o "Dir::State::Lists=$work/lists" -o "Dir::State::status=$work/status" -o "Dir::Cache=$work/cache" "$@"
}
apt update
apt download libflang-22-dev
dpkg-deb --fsys-tarfile libflang-22-dev_*.deb | tar -x "./$library"
install -D -m 644 "$library" "/$library"
