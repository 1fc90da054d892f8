#!/usr/bin/env bash
# Runs once, when Gradescope builds the image. Everything slow or online happens here.
set -euo pipefail
cd "$(dirname "$0")"
release=go1.26.8

if ! command -v gcc >/dev/null || ! command -v curl >/dev/null; then
  apt-get update
  apt-get install -y --no-install-recommends gcc libc6-dev curl ca-certificates
fi

export GOTOOLCHAIN=local GOFLAGS=-buildvcs=false GOWORK=off
if (cd kata && go list -m >/dev/null 2>&1); then
  ln -sfn "$(go env GOROOT)" go
else
  curl -fsSL "https://go.dev/dl/$release.linux-$(dpkg --print-architecture).tar.gz" | tar -xz
fi
export PATH="$PWD/go/bin:$PATH" GRADE_CACHE="$PWD/cache"
go build -C kata -o ../grade ./cmd/grade

# This stub imports all that an answer may, so that no student's run has to compile any of it.
./grade warm --min-score 0
