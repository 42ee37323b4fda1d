#!/usr/bin/env bash
# Compiles java/ into classes/, which is committed so that building classweave needs no JDK.
# Usage: src/runtime/build.sh JDK_25_HOME [OUTPUT_DIR]
set -euo pipefail
export LC_ALL=C

here=$(cd "$(dirname "$0")" && pwd)
javac=${1:?usage: build.sh JDK_25_HOME [OUTPUT_DIR]}/bin/javac
output=${2:-$here/classes}
package=dev/classweave/runtime

# Another release of javac gives other bytes.
if [[ $("$javac" -version) != "javac 25"* ]]; then
    echo "build.sh: $javac is not from JDK 25" >&2
    exit 1
fi

work=$(mktemp -d)
trap 'rm -r "$work"' EXIT
compiled=$work/classes

# Compiles the runtime, with these names of classes in Preloader.
compile() {
    cp -R "$here/java/$package/." "$work/java"
    sed "s/@USED@/$1/" "$here/java/$package/Preloader.java" >"$work/java/Preloader.java"
    "$javac" -J-XX:TieredStopAtLevel=1 --release 8 -g:source,lines -encoding UTF-8 -Xlint:all,-options -Werror \
        -sourcepath "$here/stubs" -implicit:none -d "$compiled" "$work/java"/*.java
}

compile ""
used=$("${javac%javac}jdeps" -J-XX:TieredStopAtLevel=1 -verbose:class -filter:none "$compiled" |
    grep -Eo '\b(java|dev)(\.[[:alnum:]$]+)*\.[A-Z][[:alnum:]$]*' | sed "s/^${package//\//.}.//" | sort -u)
compile "${used//$'\n'/ }"

mkdir -p "$output"
rm -f "$output"/*.class
cp "$compiled/$package"/*.class "$output"
{
    echo "// Written by build.sh."
    echo "classes!["
    for class in "$output"/*.class; do echo "    \"$(basename "$class" .class)\","; done
    echo "]"
} > "$output/list.rs"
