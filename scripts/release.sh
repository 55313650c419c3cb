#!/usr/bin/env bash
# Builds the release archives and their checksums into dist/.
#
#   scripts/release.sh VERSION [OS/ARCH...]
set -euo pipefail
cd "$(dirname "$0")/.."

version=${1:?usage: scripts/release.sh VERSION [OS/ARCH...]}
shift
[ $# -gt 0 ] || set -- {linux,darwin,windows}/{amd64,arm64}

dist=dist/$version
[ ! -e "$dist" ] || { echo "$dist exists; remove it first" >&2; exit 1; }
mkdir -p "$dist"

for platform in "$@"; do
  os=${platform%/*} arch=${platform#*/}
  name=sealbook-$version-$os-$arch
  CGO_ENABLED=0 GOOS=$os GOARCH=$arch \
    go build -trimpath -ldflags "-s -w -X main.version=$version" -o "$dist/$name/" ./cmd/sealbook ./cmd/sealbook-chaincode
  git archive HEAD LICENSE README.md CHANGELOG.md docs testdata | tar -x -C "$dist/$name"
  if [ "$os" = windows ]; then
    (cd "$dist" && zip -qr "$name.zip" "$name")
  else
    tar -czf "$dist/$name.tar.gz" -C "$dist" "$name"
  fi
  rm -r "${dist:?}/$name"
done

(cd "$dist" && shasum -a 256 sealbook-* >SHA256SUMS && cat SHA256SUMS)
