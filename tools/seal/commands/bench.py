"""Measures what each design costs, and writes tables, plots and a report."""

from argparse import ArgumentParser, Namespace

from seal.bench import options as bench_options

EXAMPLES = """\
examples:
  seal bench --only aes,lua -o results
  seal bench --program app.c --sweep icache.size=1K,4K,16K -o results"""


def add_arguments(parser: ArgumentParser) -> None:
    bench_options.add_arguments(parser)


def main(options: Namespace) -> int:
    from seal.bench.command import bench

    return bench(options)
