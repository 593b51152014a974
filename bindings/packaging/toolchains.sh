# shellcheck shell=bash disable=SC2034
# The pinned toolchains, from conda-forge. Source this with `root` set to the checkout.

platforms=(linux-x86_64 linux-aarch64 linux-x86_64-musl windows-x86_64 macos-aarch64 macos-x86_64)
toolchains=${NEXTEV_TOOLCHAINS:-${XDG_CACHE_HOME:-$HOME/.cache}/nextev}
# It builds what ships, and need not be the Rust that the workflow lints with.
rust=1.94.0

# Usage: keep_licences FOLDER; a package's licences are otherwise only in micromamba's cache.
keep_licences() {
    local package
    mkdir "$1/licences.part"
    sed -n 's/.*"extracted_package_dir": "\([^"]*\)".*/\1/p' "$1"/conda-meta/*.json | while read -r package; do
        [[ ! -d $package/info/licenses ]] || cp -r "$package/info/licenses" "$1/licences.part/${package##*/}"
    done
    mv "$1/licences.part" "$1/licences"
}

# Usage: fetch PACKAGE=VERSION...; prints the folder that has them.
fetch() {
    local folder
    folder=$toolchains/$(echo "$*" | cksum | cut -d' ' -f1)
    if [[ ! -d $folder/licences ]]; then
        command -v micromamba >/dev/null || {
            echo "The toolchains come from conda-forge: put micromamba on the path." >&2
            return 1
        }
        rm -rf "$folder"
        micromamba create --yes --quiet --no-rc --override-channels -c conda-forge -p "$folder" "$@" >&2 || return
        # These would write the toolchain's own folder into each library's RPATH.
        rm -f "$folder"/lib/gcc/*-linux-gnu/*/specs
        keep_licences "$folder"
    fi
    echo "$folder"
}

use_rust() {
    rust_home=$(fetch rust=$rust rust-src=$rust rust-std-aarch64-unknown-linux-gnu=$rust \
        rust-std-aarch64-apple-darwin=$rust rust-std-x86_64-apple-darwin=$rust \
        gcc_impl_linux-64=12.4.0 binutils_impl_linux-64=2.46.1 sysroot_linux-64=2.17)
    llvm=$rust_home/lib/rustlib/x86_64-unknown-linux-gnu/bin/llvm-
}

# Usage: use_zig TARGET; sets `cc` and `cxx`.
use_zig() {
    local zig driver
    zig=$(fetch zig=0.15.2)
    for driver in cc c++; do
        printf '#!/bin/sh\nexec "%s" %s -target %s "$@"\n' "$zig/bin/zig" $driver "$1" >"$zig/$1-$driver.$$"
        chmod +x "$zig/$1-$driver.$$"
        mv "$zig/$1-$driver.$$" "$zig/$1-$driver"
    done
    cc=$zig/$1-cc cxx=$zig/$1-c++
}

# Usage: use_toolchain PLATFORM; sets CMake's `system`, Rust's `triple`, the C compiler `cc`, and
# `tools`, the prefix of ar, ld, nm and objcopy.
use_toolchain() {
    use_rust
    system=Linux tools=$rust_home/bin/x86_64-conda-linux-gnu- cc=
    case $1 in
    linux-x86_64) triple=x86_64-unknown-linux-gnu ;;
    linux-aarch64)
        triple=aarch64-unknown-linux-gnu
        tools=$(fetch gcc_impl_linux-aarch64=14.3.0 binutils_impl_linux-aarch64=2.45.1 \
            sysroot_linux-aarch64=2.17)/bin/aarch64-conda-linux-gnu-
        ;;
    linux-x86_64-musl)
        triple=x86_64-unknown-linux-musl
        use_zig x86_64-linux-musl
        ;;
    windows-x86_64)
        system=Windows triple=x86_64-pc-windows-gnu
        tools=$(fetch gcc_impl_win-64=14.3.0 binutils_impl_win-64=2.45.1 \
            m2w64-sysroot_win-64=12.0.0.r4.gg4f2fc60ca)/bin/x86_64-w64-mingw32-
        ;;
    macos-aarch64 | macos-x86_64)
        system=Darwin triple=${1#macos-}-apple-darwin tools=$llvm
        use_zig "${1#macos-}-macos.11.0"
        ;;
    *)
        echo "No such platform: $1. There are: ${platforms[*]}" >&2
        return 2
        ;;
    esac
    cc=${cc:-${tools}gcc}
}
