#!/bin/sh
# Small caches, so that lines and metadata are written back often.
set -e
while read -r machine keys; do
    set -- --machine "$machine"
    [ "$machine" = hiscock ] || keys="icache.size=512 dcache.size=512 $keys"
    for key in $keys; do
        set -- "$@" --set "$key"
    done
    for program in stream line; do
        seal run "$@" --dump-memory dump $program <input | cmp - expected
    done
done <<DESIGNS
default
default code.engine=data cache.line=64 icache.fill=256 tree.cache_percent=1 tree.cache_bytes=0
hiscock
rogers tlb.entries=2
rogers rogers.confidentiality=0 rogers.block=64 rogers.sequence_numbers=split code.engine=data
mtree l2.size=2K mtree.cache_size=256
mtree l2.size=2K mtree.cache=l2 mtree.confidentiality=0
mtree l2.size=0 mtree.integrity=0
mtree l2.size=4K data.engine=chtree chtree.cache=l2
mtree l2.size=0 data.engine=chtree chtree.integrity=0
peice
peice peice.integrity=0
secbus secbus.hash_cache=1K secbus.pspe_cache=4
secbus secbus.caches=asap
secbus secbus.caches=contexts secbus.pspe_cache=4 secbus.data.confidentiality=none
secbus secbus.caches=none
DESIGNS
