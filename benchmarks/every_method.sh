#!/usr/bin/env bash
# Every method on one small stream: benchmarks/every_method.sh SHARED --llm-url URL --llm-model NAME [compare's options]
# The depths are cut so that a 1.7B model on one core finishes in under an hour.
set -euo pipefail
shared=$1
shift
shallow=rerank_depth=8
small=entities=25,communities=5,community_posts=8,community_entities=10
crisisbrief compare --cases "$shared/data/cases.json" --event streams/maryland --facts 32 \
    --llm-context 2048 --llm-reply 256 --methods brief crisis2sum-extractive baseline-v1 baseline-v2 equal-extractive \
    {sum,sum-cot,select-sum,nuggets-{concat,fuse}{,-qilp}}:$shallow {incremental,hierarchical}:$shallow,documents=60 \
    equal-table5:$small trec-abstractive:daily=false,query_posts=5 equal-reference "$@"
