#!/usr/bin/env bash
# Runs once, when Gradescope builds the image. Everything slow or online happens here.
# It supports images of Ubuntu 20.04 or later and Debian 11 or later, on amd64 or arm64.
set -euo pipefail
cd "$(dirname "$0")"
. ./user.sh

release=go1.26.8
declare -A sha256=(
  [amd64]=d0f743b33e8d8945e6b1f432edd15785c70507121d6e2a723b21285eddf8b57b
  [arm64]=211ffced9dcb9633a55eac6364816ec0ddd951389a740e88fa8b3337971bdda0
)

unsupported() {
  echo "setup.sh: choose a base image of Ubuntu 20.04 or later, or Debian 11 or later, on amd64 or arm64" >&2
  exit 1
}

has_tools() {
  command -v curl && command -v setpriv && echo '#include <stdlib.h>' | gcc -E -x c -
} >/dev/null 2>&1

# The image's own Go will do if it is new enough, and not for root alone.
has_go() {
  (cd kata && go list -m) && unprivileged test -x "$(go env GOROOT)/bin/go"
} >/dev/null 2>&1

download_go() {
  local arch
  arch=$(dpkg --print-architecture) || unsupported
  [ -n "${sha256[$arch]:-}" ] || unsupported
  curl -fsSL -o go.tar.gz "https://go.dev/dl/$release.linux-$arch.tar.gz"
  if ! echo "${sha256[$arch]}  go.tar.gz" | sha256sum --check --status; then
    echo "setup.sh: the download of $release has the wrong checksum; build the autograder again" >&2
    exit 1
  fi
  tar -xzf go.tar.gz
  rm go.tar.gz
}

if ! has_tools; then
  command -v apt-get >/dev/null || unsupported
  apt-get update
  DEBIAN_FRONTEND=noninteractive apt-get install -y --no-install-recommends gcc libc6-dev curl ca-certificates
  has_tools || unsupported
fi

export GOTOOLCHAIN=local GOFLAGS=-buildvcs=false GOWORK=off
if has_go; then
  ln -sfn "$(go env GOROOT)" go
else
  download_go
fi
export PATH="$PWD/go/bin:$PATH" GRADE_CACHE="$PWD/cache"
go build -C kata -o ../grade ./cmd/grade

# This stub imports all that an answer may, so that no student's run has to compile any of it.
./grade warm --min-score 0

# The user who runs the answers may read all this, and change none of it.
chmod -R a+rX,go-w .
