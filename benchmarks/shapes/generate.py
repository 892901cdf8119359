#!/usr/bin/env python3
"""Writes the tables of tables.sql as tab-separated text and as Parquet.

Usage: generate.py DIR [--rows N] [--seed N]. Needs conda-forge's python-duckdb.
"""
import argparse
from pathlib import Path

import duckdb

FORMATS = {"text": "HEADER false, DELIMITER '\t', NULLSTR '\\N', QUOTE ''", "parquet": "FORMAT parquet, COMPRESSION snappy"}


def table_queries(rows: int, seed: int) -> dict[str, tuple[int, str]]:
    """Returns each table's count of files and its query."""
    accounts, sessions = rows // 4, rows // 8

    def below(bound: int, stream: str) -> str:
        return f"(hash(hash(i, {seed}, '{stream}')) % {bound})::BIGINT"

    def session(number: str) -> str:
        return f"'https://shop.example/checkout/session/' || md5(({number})::VARCHAR)"

    account = f"CASE WHEN {below(100, 'kind')} < 10 THEN NULL WHEN {below(100, 'kind')} < 45 THEN 4242 ELSE {below(accounts, 'account')} END"
    amount = f"({below(100000, 'amount')} / 100.0)::DECIMAL(10, 2) AS amount"
    wide = [f"substr(md5((i * 10 + {n})::VARCHAR), 1, {15 + 2 * n}) AS s{n}" for n in range(10)]
    wide += [f"{below(10 ** (n + 4), f'n{n}')} AS n{n}" for n in range(9)]

    def tagged(stream: str) -> str:
        return f"SELECT CASE WHEN i < 3000 THEN 'hot' ELSE 't' || {below(rows // 4, stream)} END AS tag, i::INT AS n FROM range({rows // 4}) t(i) ORDER BY hash(i)"

    return {
        "events": (5, f"""SELECT i AS id, {account} AS account, {below(accounts, 'even')} AS even_account,
            {session(f"CASE WHEN {below(10, 'hot')} < 3 THEN 7 ELSE {below(sessions, 'session')} END")} AS session,
            'c' || pow(40, {below(1000, 'country')} / 1000)::INT AS country, DATE '2026-01-01' + {below(60, 'day')}::INT AS day,
            {below(300, 'shop')}::INT AS shop, {amount} FROM range({rows}) t(i)"""),
        "accounts": (2, f"SELECT i AS account, 's' || {below(50, 'segment')} AS segment FROM range({accounts}) t(i) ORDER BY hash(i)"),
        "sessions": (2, f"SELECT {session('i')} AS session, 'device-' || {below(9, 'device')} AS device FROM range({sessions}) t(i)"),
        "rates": (1, f"""SELECT 'c' || (i % 40) AS country, DATE '2026-01-01' + (i // 40 % 60)::INT AS day, (i // 2400)::INT AS shop,
            ({below(99999, 'rate')} / 10000.0)::DECIMAL(8, 4) AS rate FROM range({2400 * 300}) t(i)"""),
        "wide": (3, f"SELECT {account} AS account, {', '.join(wide)} FROM range({rows // 6}) t(i)"),
        "sorted": (1, f"SELECT {account} AS account, {amount} FROM range({rows}) t(i) ORDER BY 1"),
        "follows": (2, tagged("follows")),
        "likes": (2, tagged("likes")),
        "parts": (0, f"SELECT i AS id, {amount}, (i // 1000)::INT AS bucket FROM range(2000000) t(i)"),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dir", type=Path)
    parser.add_argument("--rows", type=int, default=6_000_000, help="rows of events")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    db = duckdb.connect()
    db.execute("SET enable_progress_bar = false")
    for name, (files, query) in table_queries(args.rows, args.seed).items():
        db.execute(f"CREATE OR REPLACE TABLE generated AS {query}")
        for format, options in FORMATS.items():
            folder = args.dir / format / name
            folder.mkdir(parents=True)
            if not files:
                db.execute(f"COPY generated TO '{folder}' ({options}, PARTITION_BY bucket, FILE_EXTENSION '{format}')")
            for number in range(files):
                db.execute(f"COPY (FROM generated WHERE rowid % {files} = {number}) TO '{folder}/part-{number:05}' ({options})")


if __name__ == "__main__":
    main()
