#!/bin/bash
# like_host.sh lua|minigzip COMPILER-COMMAND...: builds the program for the host and sealed both
# ways, in the current folder, and compares what they write.
set -euo pipefail
inputs=$(dirname "$0")
program=$1
shift

if [[ $program == lua ]]; then
    source=$("$inputs/../../../scripts/fetch-source" lua)
    files=("$source"/src/l{api,auxlib,baselib,code,corolib,ctype,dblib,debug,do,dump,func,gc,init,iolib,lex}.c
        "$source"/src/l{mathlib,mem,oadlib,object,opcodes,oslib,parser,state,string,strlib,table,tablib,tm}.c
        "$source"/src/l{ua,undump,utf8lib,vm,zio}.c -lm)
    exercise() { "$@" "$inputs/exercise.lua" 'an argument' <"$source/README"; }
else
    source=$("$inputs/../../../scripts/fetch-source" zlib)
    files=(-DHAVE_UNISTD_H "-I$source" "$source"/*.c "$source/test/minigzip.c")
    exercise() {
        cat "$source"/{deflate.c,zlib.3.pdf} >data
        "$@" -9 data && cat data.gz && "$@" -d data.gz && "$@" -1 <data
    }
fi

cc -w "${files[@]}" -o host
exercise ./host >expected
[[ -s expected ]]
for scheme in stream line; do
    "$@" -w -fseal=$scheme "${files[@]}" -o $scheme
    exercise seal run $scheme | cmp - expected
done
