"""Prints the megabytes that a Python parser reads in a CPU second: parse.py PEER PAGE..."""
import json
import sys
import time
from pathlib import Path

TEXTS = ["title", "h1, h2, h3", "p"]
ATTRIBUTES = [("a[href]", "href"), ("img[src]", "src")]


def with_selectolax(page):
    from selectolax.lexbor import LexborHTMLParser

    tree = LexborHTMLParser(page)
    texts = [[" ".join(node.text().split()) for node in tree.css(query)] for query in TEXTS]
    return texts + [[node.attrs[name] for node in tree.css(query)] for query, name in ATTRIBUTES]


def with_parsel(page):
    from parsel import Selector

    tree = Selector(text=page.decode("utf-8", "replace"), type="html")
    texts = [[" ".join("".join(node.root.itertext()).split()) for node in tree.css(query)] for query in TEXTS]
    return texts + [[node.root.get(name) for node in tree.css(query)] for query, name in ATTRIBUTES]


extract = {"selectolax": with_selectolax, "parsel": with_parsel}[sys.argv[1]]
pages = [Path(path).read_bytes() for path in sys.argv[2:]]
extract(pages[0])
start = time.process_time()
for page in pages:
    json.dumps(extract(page))
print(sum(map(len, pages)) / 1e6 / (time.process_time() - start))
