# shellcheck shell=bash

# need COMMAND:PACKAGE...: installs the Debian package of each command that is missing.
need() {
    local pair missing=() sudo=()
    for pair in "$@"; do
        command -v "${pair%%:*}" >/dev/null || missing+=("${pair#*:}")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" = 0 ] || sudo=(sudo)
    "${sudo[@]}" apt-get update --quiet
    "${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install --quiet --yes "${missing[@]}"
}

# For builds that play few games. They share one folder, and so their dependencies.
build_unoptimized() {
    export CARGO_TARGET_DIR=$PWD/target/unoptimized CARGO_PROFILE_DEV_OPT_LEVEL=0 CARGO_PROFILE_DEV_DEBUG=false
}

declare -A started=()

# start FUNCTION: runs it in the background, in a process group that is stopped if this script ends first.
start() {
    mkdir -p target
    set -m
    "$1" </dev/null >"target/$1.log" 2>&1 &
    set +m
    started[$1]=$!
    trap stop_started EXIT
}

stop_started() {
    local group
    for group in "${started[@]}"; do kill -- "-$group" 2>/dev/null || true; done
}

# finish FUNCTION: waits for it, shows what it printed, and fails if it did.
finish() {
    local status=0
    wait "${started[$1]}" || status=$?
    unset "started[$1]"
    cat "target/$1.log"
    return $status
}

# conda NAME ARGUMENT...: installs packages from conda-forge in target/conda/NAME, unless that is there.
conda() {
    local prefix=$PWD/target/conda/$1
    [ -d "$prefix/conda-meta" ] || micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "${@:2}"
}

# target_variable TRIPLE NAME: prints the name of the variable that gives Cargo this setting for that system.
target_variable() { tr 'a-z-' 'A-Z_' <<<"CARGO_TARGET_$1_$2"; }

# add_target TRIPLE: lets Cargo build for that system. conda-forge lacks its standard library, but has the source.
add_target() {
    [ ! -d "$(rustc --print target-libdir --target "$1")" ] || return 0
    command -v micromamba >/dev/null || { rustup target add "$1" && return; }
    local version root
    version=$(rustc --version | cut -d' ' -f2)
    root=$PWD/target/sysroot-$version
    if [ ! -d "$root/lib/rustlib/$1" ]; then
        conda "rust-src-$version" --no-deps "rust-src=$version"
        local source=$PWD/target/conda/rust-src-$version/lib/rustlib/src/rust/library
        mkdir -p "$root/empty/src" "$root/lib/rustlib"
        printf '[package]\nname = "empty"\nedition = "2024"\n[workspace]\n' >"$root/empty/Cargo.toml"
        touch "$root/empty/src/lib.rs"
        RUSTC_BOOTSTRAP=1 __CARGO_TESTS_ONLY_SRC_ROOT=$source RUSTFLAGS=--remap-path-prefix=$source=library \
            cargo build --quiet --release -Zbuild-std=std,panic_unwind,panic_abort,test --target "$1" \
            --manifest-path "$root/empty/Cargo.toml" --target-dir "$root/build"
        mv "$root/build/$1/release/deps" "$root/build/$1/lib"
        mv "$root/build/$1" "$root/lib/rustlib/$1"
    fi
    export "$(target_variable "$1" RUSTFLAGS)=--sysroot=$root"
}

windows=x86_64-pc-windows-gnu
# Debian's Wine does not reserve Windows' fixed addresses, and cannot start a program whose random heap covers one.
wine=(setarch --addr-no-randomize wine)

add_windows() {
    need x86_64-w64-mingw32-gcc:gcc-mingw-w64-x86-64-win32
    add_target $windows
}

# Makes a Windows of our own in target/wine, for `wine` and for Cargo's tests.
add_wine() {
    need wine:wine /usr/lib/wine/wine64:wine64 x86_64-w64-mingw32-gcc:gcc-mingw-w64-x86-64-win32
    # Wine reads file names in the locale's encoding.
    export WINEPREFIX=$PWD/target/wine WINEDEBUG=-all LC_ALL=C.UTF-8
    export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=${wine[*]}
    local library=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
    [ -e "$library" ] || wineboot --init 2>/dev/null
    # Rust needs one function of this. Windows has it, and Wine from version 9.
    [ -e "$library" ] || x86_64-w64-mingw32-gcc -shared -o "$library" -x c - -ladvapi32 <<'END'
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) { return SystemFunction036(bytes, count); }
END
}
